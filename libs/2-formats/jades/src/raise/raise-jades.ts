import { type DigestAlgorithm, type Extending, missingFrom, type ValidationData } from '#pki';
import { JadesRejected } from '../jades-rejected.js';
import { archiveTail, type Component, tokensOf, validationDataIn } from '../read/components.js';
import type { JadesSignature } from '../read/jades-signature.js';
import { encodeJson, isObject, type JsonObject } from '../read/json.js';
import { digestOf } from '../sign/envelope.js';

/** These timestamps cover earlier components, as they are written. */
const OVER_COMPONENTS = ['arcTst', 'sigRTst', 'rfsTst'];

export type Raised = Pick<
  JadesSignature,
  'encodedHeader' | 'encodedValue' | 'certificates' | 'components'
>;

export interface Raising extends Pick<Extending<unknown>, 'level' | 'timestamp' | 'timestampData'> {
  algorithm: DigestAlgorithm;
  signatureData: (token: Buffer, known: ValidationData) => Promise<ValidationData>;
  /** The digest of the signed data, as timestamps cover it, followed by `tail`. */
  digestWith: (tail: Buffer) => Promise<Buffer>;
  /** Gets the components up to a new archive timestamp, which a later attempt may complete. */
  onArchived?: (components: Component[]) => void;
}

/**
 * Returns the components of a signature at the level. What it has is kept, except that LTA always
 * adds an archive timestamp. It does not check the signature.
 */
export async function raiseJades(signature: Raised, raising: Raising): Promise<Component[]> {
  const { level, algorithm, timestamp } = raising;
  let { components } = signature;
  const isArchived = tokensIn(components, 'arcTst').length > 0;
  if (isArchived && level !== 'LTA') return components;
  if (level === 'LTA') components = inBase64url(components);
  if (isArchived) {
    components = await completeArchive({ ...signature, components }, raising);
  } else {
    let [token] = tokensIn(components, 'sigTst');
    if (!token) {
      ({ token } = await timestamp(digestOf(algorithm, signature.encodedValue)));
      components = adding(components, { sigTst: containerOf(token) });
    }
    if (level === 'T') return components;
    const known = knownTo({ ...signature, components });
    const values = valuesOf(await raising.signatureData(token, known), known);
    const hasValues = components.some(({ name }) => name in values);
    components = adding(components, hasValues ? { tstVD: values } : values);
    if (level === 'LT') return components;
  }
  const { token } = await timestamp(await raising.digestWith(archiveTail(signature, components)));
  components = adding(components, { arcTst: containerOf(token) });
  raising.onArchived?.(components);
  // An authority may sign each timestamp with a different one of its certificates.
  return completeArchive({ ...signature, components }, raising);
}

/** Adds the validation data for the newest archive timestamp. */
export async function completeArchive(
  signature: Raised,
  { timestampData }: Raising,
): Promise<Component[]> {
  const { components } = signature;
  const known = knownTo(signature);
  const tstVD = valuesOf(await timestampData(tokensIn(components, 'arcTst').at(-1)!, known), known);
  return Object.keys(tstVD).length > 0 ? adding(components, { tstVD }) : components;
}

function tokensIn(components: Component[], kind: string): Buffer[] {
  return components.filter(({ name }) => name === kind).flatMap(({ value }) => tokensOf(value));
}

function knownTo({ certificates, components }: Raised): ValidationData {
  const data = validationDataIn(components);
  return { ...data, certificates: [...certificates, ...data.certificates] };
}

/** All components of a signature are written the same way. */
function adding(components: Component[], members: JsonObject): Component[] {
  const isClear = isObject(components[0]?.written);
  return [...components, ...Object.entries(members).map((it) => componentOf(...it, isClear))];
}

function componentOf(name: string, value: unknown, isClear = false): Component {
  return { name, value, written: isClear ? { [name]: value } : encodeJson({ [name]: value }) };
}

/** Validators do not agree on a canonical form of JSON, so an archive timestamp needs base64url. */
function inBase64url(components: Component[]): Component[] {
  if (!components.some(({ written }) => isObject(written))) return components;
  if (components.some(({ name }) => OVER_COMPONENTS.includes(name))) {
    const message = 'The signature has a timestamp over clear JSON, which cannot be renewed.';
    throw new JadesRejected('changes-forbidden', message);
  }
  return components.map(({ name, value }) => componentOf(name, value));
}

function containerOf(token: Buffer): JsonObject {
  return { tstTokens: [pkiObject(token)] };
}

/** `xVals` and `rVals`, with what is not known yet. The schema allows no empty list. */
function valuesOf(data: ValidationData, known: ValidationData): JsonObject {
  const added = (kind: keyof ValidationData): JsonObject[] =>
    missingFrom(known[kind], data[kind]).map(pkiObject);
  return withoutEmpty({
    xVals: added('certificates').map((x509Cert) => ({ x509Cert })),
    rVals: withoutEmpty({ crlVals: added('crls'), ocspVals: added('ocspResponses') }),
  });
}

function withoutEmpty(members: Record<string, object>): JsonObject {
  return Object.fromEntries(Object.entries(members).filter(([, it]) => Object.keys(it).length > 0));
}

function pkiObject(der: Buffer): JsonObject {
  return { val: der.toString('base64') };
}
