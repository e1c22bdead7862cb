import { remembered } from '#pki';
import {
  type CheckedReference,
  DSIG,
  isCovered,
  malformed,
  manifestsOf,
  type NodeSet,
  readSignature,
  type Resolve,
  tooComplex,
  type XmlElement,
  type XmlSignature,
} from '#xml';
import { below, signatureAround } from '../namespaces.js';

const MAX_UNSIGNED_PROPERTIES = 512;

/** Where a signature's XAdES properties are. A plain XML signature has none. */
export interface Properties {
  qualifying?: XmlElement;
  signed?: XmlElement;
  /** The unsigned signature properties, in their order. */
  unsigned: XmlElement[];
}

export interface XadesSignature extends XmlSignature, Properties {
  /** The references to what it signs, as opposed to its own parts. */
  data: CheckedReference[];
  /** The nodes of its document that it covers. */
  covered: NodeSet[];
}

export function propertiesOf(signature: XmlElement): Properties {
  const [qualifying, second] = below(signature.all('Object'), 'QualifyingProperties');
  if (second) throw malformed('it has more than one QualifyingProperties');
  const unsigned = qualifying
    ?.optional('UnsignedProperties')
    ?.optional('UnsignedSignatureProperties');
  if (unsigned && unsigned.children.length > MAX_UNSIGNED_PROPERTIES) {
    throw tooComplex(`a signature has over ${MAX_UNSIGNED_PROPERTIES} unsigned properties`);
  }
  return {
    qualifying,
    signed: qualifying?.optional('SignedProperties'),
    unsigned: unsigned?.children ?? [],
  };
}

/** Throws `SignatureFault` for a signature that cannot be read. */
export function readXades(element: XmlElement, resolve?: Resolve): XadesSignature {
  const signature = readSignature(element, resolve);
  const properties = propertiesOf(element);
  const all = [...signature.references, ...signature.manifestReferences];
  const covered = all.flatMap((it) => it.covered ?? []);
  if (
    properties.signed &&
    signature.faults.length === 0 &&
    !isCovered(properties.signed, covered)
  ) {
    throw malformed('its SignedProperties are not signed');
  }
  const data = all.filter((it) => !isOwnPart(it, element, properties));
  return { ...signature, ...properties, data, covered };
}

export function isOfProperties(
  { target }: CheckedReference,
  { qualifying, signed }: Properties,
): boolean {
  return target !== undefined && [signed, qualifying, qualifying?.parent].includes(target);
}

function isOwnPart(
  reference: CheckedReference,
  signature: XmlElement,
  properties: Properties,
): boolean {
  const { target } = reference;
  if (isOfProperties(reference, properties) || manifestsOf(reference).length > 0) return true;
  if (target?.namespace !== DSIG || signatureAround(target) !== signature) return false;
  return target.name !== 'Object';
}

/** Signers often put an enclosed file's name into its signed description. */
export function describedName(
  reference: XmlElement,
  signed: XmlElement | undefined,
): string | undefined {
  return signed && namesIn(signed).get(`#${reference.attribute('Id')}`);
}

const namesIn = remembered((signed: XmlElement) => {
  const names = new Map<string | undefined, string>();
  for (const format of below([signed], 'SignedDataObjectProperties', 'DataObjectFormat')) {
    const text = below([format], 'Description')[0]?.text.trim() ?? '';
    if (/^[^\n]{1,250}\.\w{1,8}$/.test(text)) names.set(format.attribute('ObjectReference'), text);
  }
  return names;
});
