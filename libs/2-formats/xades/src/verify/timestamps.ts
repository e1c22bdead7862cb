import {
  type AnySignature,
  type ArchiveStamp,
  joined,
  materialOf,
  remembered,
  type Stamp,
} from '#pki';
import {
  type Canonicalization,
  canonicalizationOf,
  DSIG,
  follow,
  INCLUSIVE,
  SignatureFault,
  type XmlElement,
} from '#xml';
import { below, EARLY_XADES, XADES } from '../namespaces.js';
import {
  archiveStampData,
  canonicalForms,
  contentStampData,
  referencedData,
  referencesStampData,
  signatureAndReferencesStampData,
  signatureStampData,
} from '../read/stamped-data.js';
import { validationDataIn } from '../read/validation-data.js';
import type { XadesSignature } from '../read/xades-signature.js';
import { asCheckFailed } from './faults.js';

/** Each way in which the bytes that a timestamp must cover may be put together. */
type Readings = (method: Canonicalization) => Iterable<Buffer[]>;

export function timestampsOf(
  signature: XadesSignature,
): Pick<AnySignature, 'signatureTimestamps' | 'archiveTimestamps' | 'otherTimestamps'> {
  const { element, signed, unsigned } = signature;
  const stamps = (
    name: RegExp,
    data: (earlier: XmlElement[], method: Canonicalization) => Buffer[],
  ): Stamp[] =>
    unsigned.flatMap((it, index) =>
      name.test(it.name)
        ? stampsIn(it, signature, (method) => [data(unsigned.slice(0, index), method)])
        : [],
    );
  const onContent = (name: string): XmlElement[] =>
    below([signed], 'SignedDataObjectProperties', name);
  return {
    signatureTimestamps: [
      ...stamps(/^SignatureTimeStamp$/, (_, method) => signatureStampData(element, method)),
      ...stamps(/^SigAndRefsTimeStamp(V2)?$/, (earlier, method) =>
        signatureAndReferencesStampData(element, earlier, method),
      ),
    ],
    archiveTimestamps: archiveStampsOf(signature),
    otherTimestamps: [
      ...stamps(/^RefsOnlyTimeStamp(V2)?$/, referencesStampData),
      ...onContent('AllDataObjectsTimeStamp').flatMap((it) =>
        stampsIn(
          it,
          signature,
          (method) => [method, INCLUSIVE].map((each) => contentStampData(signature, each)),
          true,
        ),
      ),
      ...onContent('IndividualDataObjectsTimeStamp').flatMap((it) =>
        stampsIn(
          it,
          signature,
          (method) => [method, INCLUSIVE].map((each) => listedData(it, signature, each).bytes),
          true,
        ),
      ),
    ],
  };
}

/** Read once, however many archive timestamps and countersignatures follow. */
const inProperty = remembered((property: XmlElement) =>
  materialOf(validationDataIn([property], [])),
);
const inKeyInfo = remembered(({ certificates }: XadesSignature) =>
  materialOf(validationDataIn([], certificates)),
);

/** @param after Only those that cover this unsigned property. */
export function archiveStampsOf(signature: XadesSignature, after?: XmlElement): ArchiveStamp[] {
  const { unsigned } = signature;
  return unsigned.flatMap((property, index) => {
    const earlier = unsigned.slice(0, index);
    if (property.name !== 'ArchiveTimeStamp' || (after && !earlier.includes(after))) return [];
    const stamps = stampsIn(
      property,
      signature,
      (method) => archiveReadings(property, signature, earlier, method),
      true,
    );
    const archived = joined(inKeyInfo(signature), ...earlier.map(inProperty));
    return stamps.map((stamp) => ({ ...stamp, archived }));
  });
}

function* archiveReadings(
  property: XmlElement,
  signature: XadesSignature,
  earlier: XmlElement[],
  method: Canonicalization,
): Generator<Buffer[]> {
  if (EARLY_XADES.includes(property.namespace)) {
    const { elements, bytes } = listedData(property, signature, method);
    const core = ['SignedInfo', 'SignatureValue'].map((name) => signature.element.one(name));
    const isListed = (it: XmlElement | undefined): boolean => elements.includes(it);
    const hasData = signature.references.every((it) => isListed(it.element) || isListed(it.target));
    if (hasData && [...core, ...earlier].every(isListed)) yield bytes;
    return;
  }
  for (const skipsReferenced of property.namespace === XADES ? [true, false] : [false]) {
    for (const ofReferences of new Set([method, INCLUSIVE])) {
      yield archiveStampData(signature, earlier, method, { ofReferences, skipsReferenced });
    }
  }
}

/** What a timestamp lists in its Include elements, or in the HashDataInfo of XAdES 1.1.1. */
function listedData(
  property: XmlElement,
  { references }: XadesSignature,
  method: Canonicalization,
): { elements: (XmlElement | undefined)[]; bytes: Buffer[] } {
  const entries = [...property.all('Include'), ...property.all('HashDataInfo')].map((entry) => {
    const { target, bytes } = follow(entry, entry.attribute('URI') ?? entry.attribute('uri'));
    const reference = references.find(({ element }) => element === target);
    const isInclude = entry.name === 'Include';
    if (reference && (!isInclude || /^(true|1)$/.test(entry.attribute('referencedData') ?? ''))) {
      return { target, bytes: referencedData([reference], method) };
    }
    // A Reference that is covered only as an element does not cover its data.
    return {
      target: reference ? undefined : target,
      bytes: isInclude ? canonicalForms([target], method) : [bytes],
    };
  });
  return {
    elements: entries.map(({ target }) => target),
    bytes: entries.flatMap(({ bytes }) => bytes),
  };
}

/** @param needsData It covers the signed data, and so cannot be checked if some of that is missing. */
function stampsIn(
  property: XmlElement,
  { faults }: XadesSignature,
  readings: Readings,
  needsData = false,
): Stamp[] {
  if (needsData && faults.length > 0) return [];
  function* stamped(): Generator<Buffer> {
    try {
      for (const parts of readings(methodOf(property))) yield Buffer.concat(parts);
    } catch (error) {
      throw error instanceof SignatureFault ? asCheckFailed(error) : error;
    }
  }
  return below([property], 'EncapsulatedTimeStamp').map(({ text }) => ({
    token: Buffer.from(text, 'base64'),
    stamped,
  }));
}

function methodOf(property: XmlElement): Canonicalization {
  const named =
    property.optional('CanonicalizationMethod', DSIG) ??
    below([property], 'HashDataInfo', 'Transforms')[0]?.all('Transform', DSIG).at(-1);
  return named ? canonicalizationOf(named) : INCLUSIVE;
}
