import { X509Certificate } from 'node:crypto';
import { id_ce_subjectKeyIdentifier } from '@peculiar/asn1-x509';
import { CheckFailed } from '../asn1/check-failed.js';
import { der, Tag } from '../asn1/der.js';
import { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import type { SignedBytes } from '../certificates/algorithms.js';
import { certificateFields } from '../certificates/certificate-fields.js';

const MAX_CERTIFICATES = 100;

/** A SignedData (RFC 5652) of one signer, read but not yet checked. */
export interface SignedData {
  contentType: string;
  /** Absent in a detached signature. */
  content?: Buffer;
  certificates: X509Certificate[];
  /** Absent if the signer's certificate is not enclosed. */
  signer?: X509Certificate;
  digestAlgorithm: string;
  /** The signature over the signed attributes. */
  signature: SignedBytes;
  signedAttribute: (type: string) => Element[];
  unsignedAttribute: (type: string) => Element[];
}

export function readSignedData(cms: Buffer): SignedData {
  const body = signedDataOf(cms);
  const [info, ...others] = body.at(-1).children;
  if (!info || others.length > 0) throw new CheckFailed('it does not have exactly one signer');
  const signed = info.at(3);
  if (signed.tag !== Tag.context0) throw new CheckFailed('it has no signed attributes');
  const certificates = certificatesOf(body);
  const digestAlgorithm = info.at(2).at(0).oid;
  return {
    contentType: body.at(2).at(0).oid,
    content: body.at(2).find(Tag.context0)?.at(0).bytes,
    certificates,
    signer: certificates.find((certificate) => identifies(info.at(1), certificate)),
    digestAlgorithm,
    signature: {
      data: der(Tag.set, ...signed.children.map((attribute) => attribute.received)),
      algorithm: info.at(4),
      value: info.at(5).bytes,
      digestAlgorithm,
    },
    signedAttribute: (type) => valuesOf(signed, type),
    unsignedAttribute: (type) => valuesOf(info.find(Tag.context1), type),
  };
}

/** The certificates of any SignedData, also of one that has no signer and only carries them. */
export function readCertificateBundle(cms: Buffer): X509Certificate[] {
  return certificatesOf(signedDataOf(cms));
}

function signedDataOf(cms: Buffer): Element {
  const contentInfo = Element.parse(cms);
  if (contentInfo.at(0).oid !== Oid.signedData) throw new CheckFailed('it is not signed data');
  return contentInfo.at(1).at(0);
}

function certificatesOf(body: Element): X509Certificate[] {
  // Members with other tags are attribute certificates.
  const members = body.find(Tag.context0)?.children.filter(({ tag }) => tag === Tag.sequence) ?? [];
  if (members.length > MAX_CERTIFICATES) {
    throw new CheckFailed(`it has more than ${MAX_CERTIFICATES} certificates`);
  }
  return members.map((member) => new X509Certificate(member.received));
}

function identifies(id: Element, certificate: X509Certificate): boolean {
  const { issuer, serialNumber, extension } = certificateFields(certificate.raw);
  return id.tag === Tag.sequence
    ? id.at(0).der.equals(issuer.der) && id.at(1).der.equals(serialNumber.der)
    : (extension(id_ce_subjectKeyIdentifier)?.bytes.equals(id.bytes) ?? false);
}

function valuesOf(attributes: Element | undefined, type: string): Element[] {
  const found = attributes?.children.filter((attribute) => attribute.at(0).oid === type) ?? [];
  return found.flatMap((attribute) => attribute.at(1).children);
}
