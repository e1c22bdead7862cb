import type { X509Certificate } from 'node:crypto';
import { CheckFailed } from '../asn1/check-failed.js';
import { Oid } from '../asn1/oids.js';
import { hashWith, weakHash } from '../certificates/algorithms.js';
import { namesCertificate } from '../cms/check-signer.js';
import { readTstInfo } from '../timestamps/tst-info.js';
import { checkIntegrity, type Integrity, isIntact } from './integrity.js';
import type { ListedTrust } from './listed-trust.js';
import { type Material, NO_MATERIAL } from './material.js';
import { readSoleSigner, unreadable } from './read-cms.js';
import { reason } from './reasons.js';

const MAX_CONTENT_BYTES = 2 ** 14;

/**
 * The bytes that a timestamp must cover. A function gets the OID of the token's hash, and gives each
 * reading that the standard allows. If it throws, the timestamp cannot be checked.
 */
export type Stamped = Buffer | ((algorithm: string) => Iterable<Buffer>);

export interface Token extends Integrity {
  /** Absent unless the token is intact. */
  time?: Date;
  material: Material;
}

/** Whether an RFC 3161 token covers `stamped` and is intact. It does not check trust. */
export function checkToken(
  bytes: Buffer,
  stamped: Stamped,
  pool: X509Certificate[],
  listed?: ListedTrust,
): Token {
  try {
    const { info, material } = readSoleSigner(bytes);
    const { content, contentType } = info;
    if (contentType !== Oid.tstInfo || !content || content.length > MAX_CONTENT_BYTES) {
      throw new CheckFailed('it is not a timestamp token');
    }
    const candidates = [...material.certificates, ...pool];
    if (listed && !candidates.some(info.identifies)) {
      candidates.push(...listed.authoritiesWithId(info.certificateId()));
    }
    const { certificate, reasons } = checkIntegrity(info, content, candidates);
    if (certificate && namesCertificate(info, certificate) === undefined) {
      throw new CheckFailed('it has no signing-certificate attribute');
    }
    const { time, imprint } = readTstInfo(content);
    if (Number.isNaN(time.getTime())) throw new CheckFailed('its time is malformed');
    const { algorithm, digest } = imprint;
    if (!covers(algorithm, digest, stamped)) reasons.push(reason('content-changed'));
    const hash = weakHash(algorithm);
    if (hash) reasons.push(reason('algorithm-weak', `It timestamps a digest made with ${hash}.`));
    return { certificate, reasons, material, time: isIntact(reasons) ? time : undefined };
  } catch (error) {
    return { reasons: [unreadable(error)], material: NO_MATERIAL };
  }
}

function covers(algorithm: string, digest: Buffer, stamped: Stamped): boolean {
  for (const bytes of Buffer.isBuffer(stamped) ? [stamped] : stamped(algorithm)) {
    if (hashWith(algorithm, bytes).equals(digest)) return true;
  }
  return false;
}
