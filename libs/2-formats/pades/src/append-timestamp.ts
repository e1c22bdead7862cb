import {
  type DigestAlgorithm,
  type DocumentAccess,
  MAX_TIMESTAMP_SIZE,
  type TimestampFunction,
} from '#pki';
import { coveredParts, embedCms } from './embed-cms.js';
import { addTimestampRevision } from './tasks.js';

/** One authority's tokens differ by a few bytes, or by a certificate if it has several. */
const SPARE_BYTES = 2048;

interface Stamping {
  document: DocumentAccess;
  timestamp: TimestampFunction;
  password?: string;
  digestAlgorithm: DigestAlgorithm;
}

/**
 * Returns `tail` with a document timestamp after it. The token's room is fixed before the token is
 * asked for. Given an `earlier` token of the same signature, the room is for one like that. If a
 * larger one comes, as from another authority, it asks again with room for any.
 */
export async function appendTimestamp(
  tail: Buffer,
  stamping: Stamping,
  earlier?: Buffer,
): Promise<{ tail: Buffer; token: Buffer }> {
  const { document, timestamp, password, digestAlgorithm } = stamping;
  const room = Math.min(MAX_TIMESTAMP_SIZE, (earlier?.length ?? Infinity) + SPARE_BYTES);
  const input = { password, isSigned: tail.length > 0, room };
  const prepared = await document.run(addTimestampRevision, input, tail);
  const digest = await document.digestWith(digestAlgorithm, [tail, ...coveredParts(prepared)]);
  const { token } = await timestamp(digest);
  if (earlier && token.length > room) return appendTimestamp(tail, stamping);
  return { tail: Buffer.concat([tail, embedCms(prepared, token)]), token };
}
