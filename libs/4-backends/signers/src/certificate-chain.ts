import { X509Certificate } from 'node:crypto';
import {
  certificatesIn,
  checkSigningChain,
  CredentialInvalid,
  holdsCertificates,
  pemBlocks,
} from '#pki';

const MAX_CERTIFICATES = 100;

/**
 * The certificates may be in any order. There is no private key to match, so the signer's
 * certificate is taken to be the one that issued none of the others.
 */
export function chainFromPem(text: string, now: Date): Buffer[] {
  const given = pemBlocks(text).filter(holdsCertificates).flatMap(certificatesIn);
  const pool = given.slice(0, MAX_CERTIFICATES).flatMap(readableCertificate);
  if (pool.length < given.length) {
    const message = `A certificate is damaged, or there are more than ${MAX_CERTIFICATES}.`;
    throw new CredentialInvalid('unreadable', message);
  }
  return chainOf(pool, pool, now);
}

/** Picks the signer's certificate from `candidates`, and completes its chain from `pool`. */
export function chainOf(
  candidates: X509Certificate[],
  pool: X509Certificate[],
  now: Date,
): Buffer[] {
  const hasBegun = ({ validFrom }: X509Certificate): number => Number(new Date(validFrom) <= now);
  // A renewed certificate may share its key with the ones before it.
  const [leaf, ...others] = candidates
    .filter(
      (it) => !candidates.some((child) => child.subject !== it.subject && child.checkIssued(it)),
    )
    .sort(
      (a, b) =>
        Number(a.ca) - Number(b.ca) ||
        hasBegun(b) - hasBegun(a) ||
        Date.parse(b.validTo) - Date.parse(a.validTo),
    );
  const chain = checkSigningChain(leaf ? [leaf, ...pool].map(({ raw }) => raw) : [], now);
  if (others.some((other) => !other.ca && !publicKeyOf(other).equals(publicKeyOf(leaf!)))) {
    const message = "The certificates are for several keys. Give the signing key's chain alone.";
    throw new CredentialInvalid('several-keys', message);
  }
  return chain;
}

function publicKeyOf({ publicKey }: X509Certificate): Buffer {
  return publicKey.export({ type: 'spki', format: 'der' });
}

/** Empty if the bytes are not a certificate, or its key cannot be read. */
export function readableCertificate(der: Buffer): X509Certificate[] {
  try {
    const certificate = new X509Certificate(der);
    publicKeyOf(certificate);
    return [certificate];
  } catch {
    return [];
  }
}
