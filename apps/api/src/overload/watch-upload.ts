import { finished } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import { InvalidField, TooLarge } from '#errors';
import { PIECE_LIMITS } from '../input/input-limits.js';

const MAX_IDLE_SECONDS = 15;
const MIN_KIB_PER_SECOND = 16;
/**
 * How many seconds ahead of the minimum rate a body starts, and can get at most. The cap keeps a
 * fast start from paying for a long, slow upload.
 */
const LEAD_SECONDS = { first: 15, most: 30 };

function tooSlow(message: string): InvalidField {
  const error = new InvalidField('body', message, 408);
  error.headers.Connection = 'close';
  return error;
}

function checkPieces(pieces: number, bytes: number): void {
  const { free, bytesForOneMore } = PIECE_LIMITS;
  if (pieces <= free + bytes / bytesForOneMore) return;
  throw new InvalidField('body', `must come in chunks of ${bytesForOneMore} bytes or more`);
}

/**
 * Runs `read`, which consumes the request, and fails if the body is too large, too slow or cut
 * short, or outgrows the byte budget. `read` must attach its listeners before it first waits.
 */
export async function watchUpload<Body>(
  request: FastifyRequest,
  read: () => Promise<Body>,
): Promise<Body> {
  const { raw } = request;
  const { bodyLimit } = request.routeOptions;
  let fail!: (error: unknown) => void;
  const failure = new Promise<never>((_, reject) => (fail = reject));
  let [bytes, pieces, idleSeconds, lead] = [0, 0, 0, LEAD_SECONDS.first];

  const count = (chunk: Buffer): void => {
    idleSeconds = 0;
    lead = Math.min(LEAD_SECONDS.most, lead + chunk.length / 1024 / MIN_KIB_PER_SECOND);
    try {
      if ((bytes += chunk.length) > bodyLimit) throw new TooLarge('this request', bodyLimit);
      checkPieces(++pieces, bytes);
      request.hold?.growTo(bytes);
    } catch (error) {
      fail(error);
    }
  };
  // Counts timer ticks instead of elapsed time, since a stall of this process is not the client's
  // fault.
  const timer = setInterval(() => {
    if (++idleSeconds > MAX_IDLE_SECONDS) {
      fail(tooSlow(`stopped arriving for ${MAX_IDLE_SECONDS} seconds`));
    } else if (lead-- < 0) {
      fail(tooSlow(`must arrive at ${MIN_KIB_PER_SECOND} KiB a second or faster`));
    }
  }, 1000);
  const unwatch = finished(raw, (error) => {
    if (error) fail(new InvalidField('body', 'was cut short'));
  });
  raw.on('data', count);

  try {
    return await Promise.race([failure, read()]);
  } finally {
    clearInterval(timer);
    unwatch();
    raw.unpipe().removeAllListeners('data');
  }
}
