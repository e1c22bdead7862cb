import { CheckFailed, type ValidationData } from '#pki';
import { tooComplex } from '../jades-rejected.js';
import {
  canonicalJson,
  fromBase64url,
  isObject,
  type JsonObject,
  type JsonReader,
  listOf,
  objectOf,
  textOf,
} from './json.js';

const MAX_COMPONENTS = 1000;

/** An item of the unsigned header `etsiU` (ETSI TS 119 182-1, clause 5.3). */
export interface Component {
  name: string;
  value: unknown;
  /** As it stands in the file: in base64url, or in the clear. */
  written: string | JsonObject;
}

export function readComponents(etsiU: unknown, json: JsonReader): Component[] {
  const items = listOf(etsiU);
  if (items.length > MAX_COMPONENTS) throw tooComplex(`${MAX_COMPONENTS} items in an etsiU`);
  return items.map((item) => {
    const written = typeof item === 'string' ? item : objectOf(item);
    const object = isObject(written) ? written : json.object(fromBase64url(written));
    const [member, ...more] = Object.entries(object);
    if (!member || more.length > 0)
      throw new CheckFailed('an item of its etsiU does not have exactly one member');
    return { name: member[0], value: member[1], written };
  });
}

/** What a later timestamp covers of these components. */
export function stampedText(components: Component[]): string {
  return components
    .map(({ written }) => (isObject(written) ? canonicalJson(written) : written))
    .join('');
}

/** What follows the signed data in an archive timestamp's imprint (clause 5.3.6.2). */
export function archiveTail(
  { encodedHeader, encodedValue }: { encodedHeader: string; encodedValue: string },
  earlier: Component[],
): Buffer {
  return Buffer.from(`.${encodedHeader}.${encodedValue}.${stampedText(earlier)}`);
}

/** The RFC 3161 tokens of a `tstContainer`. */
export function tokensOf(container: unknown): Buffer[] {
  return listOf(objectOf(container).tstTokens).map(bytesOf);
}

export function validationDataIn(components: Component[]): ValidationData {
  const parts = components.flatMap(({ name, value }): JsonObject[] => {
    if (name === 'xVals' || name === 'axVals') return [{ xVals: value }];
    if (name === 'rVals' || name === 'arVals') return [{ rVals: value }];
    return name === 'tstVD' || name === 'anyValData' ? [objectOf(value)] : [];
  });
  const revocations = (kind: string): Buffer[] =>
    parts.flatMap(({ rVals = {} }) => listOf(objectOf(rVals)[kind])).map(bytesOf);
  return {
    certificates: parts
      .flatMap(({ xVals }) => listOf(xVals))
      .flatMap((it) => objectOf(it).x509Cert ?? [])
      .map(bytesOf),
    crls: revocations('crlVals'),
    ocspResponses: revocations('ocspVals'),
  };
}

function bytesOf(pkiObject: unknown): Buffer {
  return Buffer.from(textOf(objectOf(pkiObject).val), 'base64');
}
