import type { X509Certificate } from 'node:crypto';
import { Oid } from '../asn1/oids.js';
import { certificateFields } from './certificate-fields.js';
import { validityOf } from './describe-certificate.js';

/** A limit is needed, since each candidate costs a signature check with a key from the file. */
const MAX_CANDIDATES = 8;
/** Bits in the first byte of keyUsage: digitalSignature or nonRepudiation, and cRLSign. */
const KEY_USAGES = { signing: 0b1100_0000, crls: 0b10 };

export function isIssuedBy(certificate: X509Certificate, issuer: X509Certificate): boolean {
  return certificate.checkIssued(issuer) && certificate.verify(issuer.publicKey);
}

/** Avoids `checkIssued`, which also demands the key usage of a certificate authority. */
export function isSelfSigned(certificate: X509Certificate): boolean {
  return certificate.subject === certificate.issuer && certificate.verify(certificate.publicKey);
}

export function isValidAt(certificate: X509Certificate, time: Date): boolean {
  const { notBefore, notAfter } = validityOf(certificate);
  return notBefore <= time && time <= notAfter;
}

/** A certificate that states no key usage allows any. */
export function allowsUsage(certificate: X509Certificate, use: keyof typeof KEY_USAGES): boolean {
  const usage = certificateFields(certificate.raw).extension(Oid.keyUsage)?.bits;
  return !usage || ((usage[0] ?? 0) & KEY_USAGES[use]) !== 0;
}

/** Node's `keyUsage` is the extended key usage, and is undefined without that extension. */
export function hasPurpose(certificate: X509Certificate, purpose: string): boolean {
  return (certificate.keyUsage as string[] | undefined)?.includes(purpose) ?? false;
}

/**
 * If an authority has several certificates, prefers a root, which ends the chain, and then one that
 * is currently valid.
 */
export function findIssuer(
  certificate: X509Certificate,
  pool: Iterable<X509Certificate>,
  now: Date,
): X509Certificate | undefined {
  const issuers = [...pool]
    .filter((other) => !other.raw.equals(certificate.raw) && certificate.checkIssued(other))
    .slice(0, MAX_CANDIDATES)
    .filter((other) => certificate.verify(other.publicKey));
  const current = issuers.filter((issuer) => isValidAt(issuer, now));
  return current.find(isSelfSigned) ?? current[0] ?? issuers[0];
}
