import type { X509Certificate } from 'node:crypto';
import { CheckFailed } from '../asn1/check-failed.js';
import { Tag } from '../asn1/der.js';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import { hashWith, isSignedBy } from '../certificates/algorithms.js';
import type { SignedData } from './read-signed-data.js';
import type { SignerInfo } from './signer-info.js';

/** Returns the certificate whose key signed `content`. It does not decide whether to trust it. */
export function checkSigner(data: SignedData, content: Buffer): X509Certificate {
  const { signer } = data;
  if (!signer) throw new CheckFailed("it lacks its signer's certificate");
  if (!isSignedBy({ ...data.signature, data: data.signedAttributes }, signer.publicKey)) {
    throw new CheckFailed('its signature does not verify');
  }
  if (!attributesDescribe(data, content)) {
    throw new CheckFailed('its content is not what was signed');
  }
  if (!namesCertificate(data, signer)) {
    throw new CheckFailed("no signing-certificate attribute names its signer's certificate");
  }
  return signer;
}

export function attributesDescribe(data: SignerInfo, content: Buffer): boolean {
  return (
    soleValue(data, Oid.contentType)?.oid === data.contentType &&
    !!soleValue(data, Oid.messageDigest)?.bytes.equals(hashWith(data.digestAlgorithm, content))
  );
}

/**
 * Undefined if the attribute is absent. If both versions are present, both must match (RFC 5035).
 */
export function namesCertificate(
  data: SignerInfo,
  certificate: X509Certificate,
): boolean | undefined {
  const matches = (attribute: Element, defaultHash: string): boolean => {
    const id = attribute.at(0).at(0);
    const [hash, named] =
      id.at(0).tag === Tag.sequence ? [id.at(0).at(0).oid, id.at(1)] : [defaultHash, id.at(0)];
    return hashWith(hash, certificate.raw).equals(named.bytes);
  };
  const verdicts = [
    ...data.signedAttribute(Oid.signingCertificate).map((it) => matches(it, Oid.sha1)),
    ...data.signedAttribute(Oid.signingCertificateV2).map((it) => matches(it, Oid.sha256)),
  ];
  return verdicts.length > 0 ? verdicts.every(Boolean) : undefined;
}

function soleValue(data: SignerInfo, type: string): Element | undefined {
  const values = data.signedAttribute(type);
  return values.length === 1 ? values[0] : undefined;
}
