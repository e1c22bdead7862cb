import { PassThrough } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import { afterEach, expect, it, vi } from 'vitest';
import { STEP_BYTES, watchUpload } from './watch-upload.js';

afterEach(() => vi.useRealTimers());

it("does not count the wait for the store as the client's slowness", async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval', 'setTimeout'] });
  const raw = new PassThrough();
  const request = { raw, routeOptions: { bodyLimit: Infinity } } as unknown as FastifyRequest;
  let taken = 0;
  const outcome = watchUpload(request, async (piece) => {
    if (taken === 0) await new Promise((resolve) => setTimeout(resolve, 60_000));
    taken += piece.length;
  }).catch((error: Error) => error.message);
  for (let count = 0; count < 4; count++) raw.write(Buffer.alloc(STEP_BYTES));

  await vi.advanceTimersByTimeAsync(61_000);
  await vi.advanceTimersByTimeAsync(20_000);
  expect(await outcome).toContain('stopped arriving');
  expect(taken).toBe(4 * STEP_BYTES);
});
