import type { X509Certificate } from 'node:crypto';
import { faultOf } from '../asn1/check-failed.js';
import { Oid } from '../asn1/oids.js';
import { UnsupportedAlgorithm } from '../certificates/algorithms.js';
import { allowsUsage, hasPurpose } from '../certificates/certificate-checks.js';
import { named, validityOf } from '../certificates/describe-certificate.js';
import { linksOf, type Path } from './build-paths.js';
import { checkConstraints } from './path-constraints.js';
import { unreadable } from './read-cms.js';
import { type Reason, reason } from './reasons.js';
import { issuanceWeakness, keyWeakness } from './strength.js';

export type Use = 'signing' | 'timestamping';

const CLIENT_AUTH = '1.3.6.1.5.5.7.3.2';
const MACHINE_PURPOSES = ['1.3.6.1.5.5.7.3.1', Oid.timeStamping, Oid.ocspSigning];

/**
 * Finds what is wrong with a path to a trust anchor at the given time. It does not check
 * revocation.
 */
export async function judgePath(path: Path, use: Use, at: Date): Promise<Reason[]> {
  const untimely = path.flatMap((certificate) => checkValidity(certificate, at));
  if (untimely.length > 0) return untimely;
  try {
    await checkConstraints(path, at);
    const weaknesses = linksOf(path).flatMap(({ certificate, issuer }) => [
      ...issuanceWeakness(certificate),
      ...keyWeakness(issuer),
    ]);
    if (isFit(path[0], use)) return weaknesses;
    return [...weaknesses, reason('certificate-unfit', `${named(path[0])} is not for ${use}.`)];
  } catch (error) {
    if (error instanceof UnsupportedAlgorithm) return [unreadable(error)];
    return [reason('chain-invalid', `The chain was refused (${faultOf(error)}).`)];
  }
}

export function checkValidity(certificate: X509Certificate, at: Date): Reason[] {
  const { notBefore, notAfter } = validityOf(certificate);
  if (at > notAfter) {
    const detail = `${named(certificate)} expired at ${notAfter.toISOString()}.`;
    return [reason('certificate-expired', detail)];
  }
  if (at < notBefore) {
    const detail = `${named(certificate)} is valid only from ${notBefore.toISOString()}.`;
    return [reason('certificate-not-yet-valid', detail)];
  }
  return [];
}

function isFit(certificate: X509Certificate, use: Use): boolean {
  if (!allowsUsage(certificate, 'signing')) return false;
  if (use === 'timestamping') return hasPurpose(certificate, Oid.timeStamping);
  // Authorities mark document signing with many key usages, so only a TLS server's certificate is
  // refused.
  const purposes = (certificate.keyUsage as string[] | undefined) ?? [];
  const telling = purposes.filter((purpose) => purpose !== CLIENT_AUTH);
  return telling.length === 0 || telling.some((purpose) => !MACHINE_PURPOSES.includes(purpose));
}
