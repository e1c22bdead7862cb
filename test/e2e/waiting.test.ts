import { Redis } from 'ioredis';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { createTenant, type Tenant } from '../support/api-client.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';

let stack: Stack;
let tenant: Tenant;

beforeAll(async () => {
  stack = await startStack({ workers: 0 });
  tenant = await createTenant(stack);
});
afterAll(() => stack?.stop());

const untilWaiting = (client: Tenant) =>
  vi.waitFor(async () => {
    const { data } = (await client.get('/v1/signatures?status=WAIT_SIGN')).body;
    expect(data).toHaveLength(1);
    return data[0];
  }, 10_000);

it('gives waiting POSTs their 202 when it is told to stop', async () => {
  const own = await createTenant(stack);
  const api = await stack.startApi();
  const posted = own.at(api).sign();
  await untilWaiting(own);
  const [exitCode, answer] = await Promise.all([api.stop(), posted]);
  expect([exitCode, answer.status]).toEqual([0, 202]);
});

it('answers 202 inside 25 seconds with no worker, and a later worker finishes it', async () => {
  const pdf = samplePdf();
  const leaver = await createTenant(stack);
  const hangUp = new AbortController();
  const document = { content: pdf.toString('base64') };
  const abandoned = leaver.call('POST', '/v1/signatures', { document }, {}, hangUp.signal);
  const left = await untilWaiting(leaver);
  hangUp.abort();
  await expect(abandoned).rejects.toThrow();

  const start = performance.now();
  const timed = async (headers?: Record<string, string>) => ({
    ...(await tenant.sign(pdf, {}, headers)),
    seconds: (performance.now() - start) / 1000,
  });
  const [full, short] = await Promise.all([timed(), timed({ Prefer: 'wait=2' })]);
  expect([full.status, short.status]).toEqual([202, 202]);
  expect(full.seconds).toSatisfy((seconds: number) => seconds > 20 && seconds < 25);
  expect(short.seconds).toSatisfy((seconds: number) => seconds >= 2 && seconds < 10);
  expect(full.body).toMatchObject({ status: 'WAIT_SIGN', startedAt: null });

  const path = full.headers.get('location')!;
  expect((await tenant.get(path)).headers.get('retry-after')).toBe('2');
  expect((await tenant.get(`${path}/content`)).body.code).toBe(9013);

  await stack.startWorker();
  expect((await tenant.ended(full.body.id)).status).toBe('DONE');
  await expectSoundSignature(pdf, await tenant.download(full.body.id));
  expect((await leaver.ended(left.id)).status).toBe('DONE');
});

it('still answers 200 when the completion notice is missed', async () => {
  if (stack.workers.length === 0) await stack.startWorker();
  const redis = new Redis(stack.redis.url);
  try {
    await redis.call('ACL', 'SETUSER', 'default', '-publish');
    // Past the wait, an unnoticed signature would be answered by the last read alone.
    const start = performance.now();
    expect((await tenant.sign()).status).toBe(200);
    expect(performance.now() - start).toBeLessThan(10_000);
  } finally {
    redis.disconnect();
  }
});
