import { finished } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import { KIB } from '#data';
import { InvalidField, TooLarge } from '#errors';
import { PIECE_LIMITS } from '../input/input-limits.js';

const MAX_IDLE_SECONDS = 15;
const MIN_KIB_PER_SECOND = 16;
/**
 * How many seconds ahead of the minimum rate a body starts, and can get at most. The cap keeps a
 * fast start from paying for a long, slow upload.
 */
const LEAD_SECONDS = { first: 15, most: 30 };
/** Reading pauses while this much waits to be taken, which is then taken in one go. */
export const STEP_BYTES = 512 * KIB;
/** Smaller chunks are joined. One read from a socket is up to 64 KiB. */
const PIECE_BYTES = 32 * KIB;

function tooSlow(message: string): InvalidField {
  const error = new InvalidField('body', message, 408);
  error.headers.Connection = 'close';
  return error;
}

function takePiece(chunks: Buffer[]): Buffer {
  let [count, bytes] = [0, 0];
  while (count < chunks.length && bytes < PIECE_BYTES) bytes += chunks[count++]!.length;
  return count === 1 ? chunks.shift()! : Buffer.concat(chunks.splice(0, count));
}

/**
 * Passes the body to `take` in small pieces, and reads no faster than they are taken. Fails if the
 * body is too large, too slow or cut short, but never while `take` is at work.
 */
export async function watchUpload(
  request: FastifyRequest,
  take: (piece: Buffer) => Promise<void>,
): Promise<void> {
  const { raw } = request;
  const { bodyLimit } = request.routeOptions;
  const waiting: Buffer[] = [];
  let [bytes, takenBytes, pieces, idleSeconds, lead] = [0, 0, 0, 0, LEAD_SECONDS.first];
  let failure: Error | undefined;
  let wake: (() => void) | undefined;

  const fail = (error: Error): void => {
    failure ??= error;
    raw.pause();
    wake?.();
  };
  const arrive = (chunk: Buffer): void => {
    idleSeconds = 0;
    lead = Math.min(LEAD_SECONDS.most, lead + chunk.length / KIB / MIN_KIB_PER_SECOND);
    if ((bytes += chunk.length) > bodyLimit) return fail(new TooLarge('this request', bodyLimit));
    if (++pieces > PIECE_LIMITS.free + bytes / PIECE_LIMITS.bytesForOneMore) {
      const least = PIECE_LIMITS.bytesForOneMore;
      return fail(new InvalidField('body', `must come in chunks of ${least} bytes or more`));
    }
    waiting.push(chunk);
    if (bytes - takenBytes >= STEP_BYTES) raw.pause();
    wake?.();
  };
  // Counts timer ticks instead of elapsed time, and none while the body waits for the store or for
  // its turn, since neither that nor a stall of this process is the client's fault.
  const timer = setInterval(() => {
    if (raw.isPaused() || raw.complete) return;
    if (++idleSeconds > MAX_IDLE_SECONDS) {
      fail(tooSlow(`stopped arriving for ${MAX_IDLE_SECONDS} seconds`));
    } else if (lead-- < 0) {
      fail(tooSlow(`must arrive at ${MIN_KIB_PER_SECOND} KiB a second or faster`));
    }
  }, 1000);
  const unwatch = finished(raw, (error) => {
    if (error) fail(new InvalidField('body', 'was cut short'));
  });
  raw.on('data', arrive).once('end', () => wake?.());

  try {
    while (!failure && (waiting.length > 0 || !raw.readableEnded)) {
      if (waiting.length === 0) {
        await new Promise<void>((resolve) => (wake = resolve));
        continue;
      }
      const piece = takePiece(waiting);
      takenBytes += piece.length;
      raw.resume();
      await take(piece);
    }
    if (failure) throw failure;
  } finally {
    clearInterval(timer);
    unwatch();
    raw.off('data', arrive).pause();
  }
}
