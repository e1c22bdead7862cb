import type { X509Certificate } from 'node:crypto';
import { SigningCertificate, SigningCertificateV2 } from '@peculiar/asn1-ess';
import { AsnConvert } from '@peculiar/asn1-schema';
import { CheckFailed } from '../asn1/check-failed.js';
import type { Element } from '../asn1/element.js';
import { Oid } from '../asn1/oids.js';
import { hashWith, isSignedBy } from '../certificates/algorithms.js';
import type { SignedData } from './read-signed-data.js';

/** Answers the certificate whose key signed `content`. Whether to trust it is not judged. */
export function checkSigner(data: SignedData, content: Buffer): X509Certificate {
  const { signer } = data;
  if (!signer) throw new CheckFailed("it lacks its signer's certificate");
  if (!isSignedBy(data.signature, signer.publicKey)) {
    throw new CheckFailed('its signature does not verify');
  }
  if (
    soleValue(data, Oid.contentType)?.oid !== data.contentType ||
    !soleValue(data, Oid.messageDigest)?.bytes.equals(hashWith(data.digestAlgorithm, content))
  ) {
    throw new CheckFailed('its content is not what was signed');
  }
  if (!namesCertificate(data, signer)) {
    throw new CheckFailed("no signing-certificate attribute names its signer's certificate");
  }
  return signer;
}

/** RFC 5035: where both versions of the attribute are present, both must hold. */
function namesCertificate(data: SignedData, certificate: X509Certificate): boolean {
  const matches = (algorithm: string, hash?: { buffer: ArrayBuffer }): boolean =>
    hash !== undefined && hashWith(algorithm, certificate.raw).equals(Buffer.from(hash.buffer));
  const verdicts = [
    ...data.signedAttribute(Oid.signingCertificate).map(({ received }) => {
      const [id] = AsnConvert.parse(received, SigningCertificate).certs;
      return matches(Oid.sha1, id?.certHash);
    }),
    ...data.signedAttribute(Oid.signingCertificateV2).map(({ received }) => {
      const [id] = AsnConvert.parse(received, SigningCertificateV2).certs;
      return matches(id?.hashAlgorithm?.algorithm ?? Oid.sha256, id?.certHash);
    }),
  ];
  return verdicts.length > 0 && verdicts.every(Boolean);
}

function soleValue(data: SignedData, type: string): Element | undefined {
  const values = data.signedAttribute(type);
  return values.length === 1 ? values[0] : undefined;
}
