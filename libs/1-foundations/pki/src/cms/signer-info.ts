import type { X509Certificate } from 'node:crypto';
import { der, Tag } from '../asn1/der.js';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import type { SignedBytes } from '../certificates/algorithms.js';
import { certificateFields } from '../certificates/certificate-fields.js';

interface Encapsulated {
  /** Absent for a countersignature, which must not name one (RFC 5652, 11.4). */
  contentType?: string;
  /** Absent in a detached signature. */
  content?: Buffer;
}

/** One signer of a SignedData (RFC 5652), read but not yet checked. */
export interface SignerInfo extends Encapsulated {
  /** Its members, from the version to the signature value. */
  fields: Element[];
  unsignedAttributes: Element[];
  digestAlgorithm: string;
  /**
   * The attributes, encoded as they were signed. If there are none, the signature covers the
   * content.
   */
  signedAttributes?: Buffer;
  signature: Omit<SignedBytes, 'data'>;
  /** The serial number or the key identifier by which it names its certificate. */
  certificateId: () => Buffer;
  identifies: (certificate: X509Certificate) => boolean;
  signedAttribute: (type: string) => Element[];
  unsignedAttribute: (type: string) => Element[];
}

export function encapsulatedIn(signedData: Element): Encapsulated {
  const info = signedData.at(2);
  return { contentType: info.at(0).oid, content: info.find(Tag.context0)?.at(0).bytes };
}

export function readSignerInfo(encapsulated: Encapsulated, info: Element): SignerInfo {
  const signed = info.at(3).tag === Tag.context0 ? info.at(3) : undefined;
  const next = signed ? 4 : 3;
  const digestAlgorithm = info.at(2).at(0).oid;
  return {
    ...encapsulated,
    fields: info.children.slice(0, next + 2),
    unsignedAttributes: info.find(Tag.context1)?.children ?? [],
    digestAlgorithm,
    signedAttributes: signed && der(Tag.set, ...signed.children.map(({ received }) => received)),
    signature: { algorithm: info.at(next), value: info.at(next + 1).bytes, digestAlgorithm },
    certificateId: () => numberIn(info.at(1)),
    identifies: (certificate) => identifies(info.at(1), certificate),
    signedAttribute: (type) => valuesOf(signed, type),
    unsignedAttribute: (type) => valuesOf(info.find(Tag.context1), type),
  };
}

/** Each value that a signer's `certificateId` may have for this certificate. */
export function certificateIdsOf({ raw }: X509Certificate): Buffer[] {
  const { serialNumber, extension } = certificateFields(raw);
  return [serialNumber, extension(Oid.subjectKeyIdentifier)].flatMap((it) => it?.bytes ?? []);
}

function numberIn(id: Element): Buffer {
  return (id.tag === Tag.sequence ? id.at(1) : id).bytes;
}

function identifies(id: Element, certificate: X509Certificate): boolean {
  // This rules out nearly every other certificate without parsing it.
  if (!certificate.raw.includes(numberIn(id))) return false;
  const { issuer, serialNumber, extension } = certificateFields(certificate.raw);
  return id.tag === Tag.sequence
    ? id.at(0).equals(issuer) && id.at(1).equals(serialNumber)
    : (extension(Oid.subjectKeyIdentifier)?.bytes.equals(id.bytes) ?? false);
}

function valuesOf(attributes: Element | undefined, type: string): Element[] {
  const found = attributes?.children.filter((attribute) => attribute.at(0).oid === type) ?? [];
  return found.flatMap((attribute) => attribute.at(1).children);
}
