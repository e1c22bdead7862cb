import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { freeBytes } from '#data';

/** A client that comes back for more after this long is slow, and not stalled. */
const SLOW_READER_MS = 5000;
/**
 * Its idle timeout from then on, which Node doubles for a write that has begun. The system buffers
 * megabytes for a socket, and asks for more only once a third of them are gone.
 */
const SLOW_READER_IDLE_MS = 60_000;

/**
 * A stream that asks for a slice only once the socket has taken the last. `Readable.from` would
 * read one ahead. The first is read at once, so that a failure can still be an error response.
 * Each slice is freed once it has been sent.
 */
export async function pacedBody(
  { raw, request }: FastifyReply,
  slices: AsyncIterableIterator<Buffer>,
): Promise<Readable> {
  let offeredAt = Infinity;
  let offered: Buffer | null = null;
  const offer = (next: IteratorResult<Buffer>): void => {
    offeredAt = performance.now();
    offered = next.done ? null : next.value;
    body.push(offered);
  };
  const body = new Readable({
    highWaterMark: 0,
    read: () => {
      if (performance.now() - offeredAt > SLOW_READER_MS) raw.setTimeout(SLOW_READER_IDLE_MS);
      if (raw.writableLength === 0) freeBytes(offered);
      slices.next().then(offer, (error: unknown) => body.destroy(error as Error));
    },
  });
  offer(await slices.next());
  void request.closed.then(async () => {
    body.destroy();
    await slices.return?.();
  });
  return body;
}
