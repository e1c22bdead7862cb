import { X509Certificate } from 'node:crypto';
import { checkSigningChain, CredentialInvalid, pemBlocks } from '#pki';
import type { TokenCertificate } from '#signers';

const MAX_CERTIFICATES = 100;

/** In any order. With no private key to tell the signer's own by, it is the one that issued none. */
export function chainFromPem(text: string, now: Date): Buffer[] {
  const blocks = pemBlocks(text).filter(({ label }) => label === 'CERTIFICATE');
  const pool = blocks.slice(0, MAX_CERTIFICATES).flatMap(({ content }) => parse(content));
  if (pool.length < blocks.length) {
    const message = `A certificate is damaged, or there are more than ${MAX_CERTIFICATES}.`;
    throw new CredentialInvalid('unreadable', message);
  }
  return chainOf(pool, pool, now);
}

/** The token is shared: of the certificates that are not this key's, only authorities count. */
export function chainFromToken(certificates: TokenCertificate[], now: Date): Buffer[] {
  const named = certificates.filter(({ isNamed }) => isNamed).flatMap(({ der }) => parse(der));
  if (named.length === 0) {
    const message = 'The token shows no certificate for that key. Give `certificates`.';
    throw new CredentialInvalid('no-certificate', message);
  }
  const authorities = certificates.flatMap(({ der }) => parse(der)).filter(({ ca }) => ca);
  return chainOf(named, authorities, now);
}

function chainOf(candidates: X509Certificate[], pool: X509Certificate[], now: Date): Buffer[] {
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

/** Nothing for bytes that are no certificate, or hold a key that cannot be read. */
function parse(der: Buffer): X509Certificate[] {
  try {
    const certificate = new X509Certificate(der);
    publicKeyOf(certificate);
    return [certificate];
  } catch {
    return [];
  }
}
