import type { Hash } from 'node:crypto';
import { bulkTurns, KIB } from '#data';

/** In one round of the event loop. */
const HASHED_AT_ONCE = 512 * KIB;

export async function hashInTurns(
  organizationId: string,
  hash: Hash,
  bytes: Buffer,
): Promise<void> {
  for (let at = 0; at < bytes.length; at += HASHED_AT_ONCE) {
    await bulkTurns.next(organizationId);
    hash.update(bytes.subarray(at, at + HASHED_AT_ONCE));
  }
}
