import type { X509Certificate } from 'node:crypto';
import { CheckFailed } from '../asn1/check-failed.js';
import { Tag } from '../asn1/der.js';
import type { Element } from '../asn1/element.js';

export const CLOCK_SKEW_MS = 5 * 60_000;
/** An answer without `nextUpdate` means that newer information is always available. */
const LIFE_WITHOUT_NEXT_UPDATE_MS = 10 * 60_000;

/** What an authentic OCSP answer or CRL says of one certificate. */
export interface CertificateStatus {
  source: 'ocsp' | 'crl';
  thisUpdate: Date;
  nextUpdate?: Date;
  revokedAt?: Date;
  /** The delegated responder that signed for the issuer. It may have been revoked itself. */
  responder?: X509Certificate;
}

export type StatusTimes = Pick<CertificateStatus, 'thisUpdate' | 'nextUpdate'>;

/** Returns when the status stops being fresh. */
export function checkFresh(status: CertificateStatus, now: Date): Date {
  if (status.thisUpdate.getTime() > now.getTime() + CLOCK_SKEW_MS) {
    throw new CheckFailed('it is dated in the future');
  }
  const expiresAt = expiryOf(status);
  if (expiresAt <= now) throw new CheckFailed(`it expired at ${expiresAt.toISOString()}`);
  return expiresAt;
}

/** Whether the status was established at that time or later. Sources state whole seconds. */
export function isAsNewAs({ thisUpdate }: CertificateStatus, time: Date): boolean {
  return thisUpdate.getTime() >= time.getTime() - time.getUTCMilliseconds();
}

export function expiryOf({ thisUpdate, nextUpdate }: StatusTimes): Date {
  return nextUpdate ?? new Date(thisUpdate.getTime() + LIFE_WITHOUT_NEXT_UPDATE_MS);
}

export function checkCriticalExtensions(extensions: Element[] = [], known: string[] = []): void {
  for (const extension of extensions) {
    const id = extension.at(0).oid;
    if (extension.find(Tag.boolean)?.bytes[0] && !known.includes(id)) {
      throw new CheckFailed(`it has the unknown critical extension ${id}`);
    }
  }
}
