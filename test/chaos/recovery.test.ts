import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { complaintsOf, OUTAGE_NOTICES } from './complaints.js';
import { until } from './observer.js';
import { outcomesOf, startRemoteStack, submitHashes } from './remote-stack.js';

const LEASE_MS = 10_000;

it('loses no call, open or answered, to a Postgres outage longer than the lease', async () => {
  const { stack, provider, createRemoteTenant } = await startRemoteStack(4);
  const [holder, tenant] = [stack.workers[0]!, await createRemoteTenant()];
  provider.hold();
  const ids = await submitHashes(tenant, 4);
  await until('four calls are open', () => provider.open === 4);
  await stack.startWorker();
  const count = async (rows: string) => (await stack.sql(`SELECT FROM ${rows}`)).length;

  await stack.postgres.crash();
  provider.release(2);
  await sleep(LEASE_MS);
  // The other worker is back first, and finds every lease lapsed.
  holder.freeze();
  await stack.postgres.start();
  await until('the other worker has looked', () =>
    count(`signers WHERE name = 'acme' AND worker_seen_at > pg_postmaster_start_time()`),
  );
  expect(await count(`slots WHERE state = 'sent' AND deadline < now()`)).toBe(4);
  holder.thaw();

  await until('the results in hand are stored, and the other leases renewed', async () => {
    const stored = await count(`signatures WHERE status = 'DONE'`);
    return stored === 2 && (await count('slots WHERE deadline > now()')) === 2;
  });
  provider.release();
  expect(await outcomesOf(tenant, ids)).toEqual(Array(4).fill('DONE'));
  expect(provider.requests.signHash).toBe(4);
  expect(complaintsOf([...stack.apis, ...stack.workers], OUTAGE_NOTICES)).toEqual([]);
});

it('does not blame the provider for calls that a frozen worker lost', async () => {
  const { stack, provider, createRemoteTenant } = await startRemoteStack(4, { workers: 2 });
  const [frozen, other] = [stack.workers[0]!, stack.workers[1]!];
  const tenant = await createRemoteTenant();
  await outcomesOf(tenant, await submitHashes(tenant, 1));
  await other.stop();
  provider.behave('authorize', 'hang', 4);
  const ids = await submitHashes(tenant, 4);
  await until('it has four calls open', () => provider.requests.authorize === 5);

  frozen.freeze();
  await other.start();
  expect(await outcomesOf(tenant, ids)).toEqual(Array(4).fill('DONE'));
  frozen.thaw();

  await until('they time out', () => frozen.logs().match(/remote call failed/g)?.length === 4);
  const health = await stack.sql(`SELECT failures, outages FROM signers WHERE name = 'acme'`);
  expect(health).toEqual([{ failures: 0, outages: 0 }]);
  expect(await outcomesOf(tenant, await submitHashes(tenant, 1))).toEqual(['DONE']);
});

it("answers a killed API's Idempotency-Key with that call's signature within 30 s", async () => {
  const { stack, provider, createRemoteTenant } = await startRemoteStack(4, { apis: 2 });
  const tenant = await createRemoteTenant();
  const body = { document: { hash: randomBytes(32).toString('hex') }, format: 'raw' };
  const postAt = (api: number) =>
    tenant.at(stack.apis[api]!).post('/v1/signatures', body, { 'Idempotency-Key': 'order-1' });
  provider.hold();
  const first = postAt(0).catch(() => 'no answer');
  await until('the call is open', () => provider.open === 1);
  await stack.apis[0]!.kill();
  provider.release();
  expect(await first).toBe('no answer');
  const [{ id }] = await stack.sql('SELECT id FROM signatures');
  await tenant.at(stack.apis[1]!).ended(id);

  const early = await postAt(1);
  expect(early.body).toMatchObject({ code: 9008 });
  expect([early.status, early.headers.get('QGW-Should-Retry')]).toEqual([409, 'true']);
  // Moves on to the last moment at which a refusal would still leave time for the next retry.
  await stack.sql(
    `UPDATE idempotency_records SET open_until = open_until
       - ((SELECT created_at FROM signatures) + make_interval(secs => $1) - now())`,
    [30 - Number(early.headers.get('Retry-After')) - 1],
  );

  const retry = await postAt(1);
  expect([retry.status, retry.headers.get('Idempotent-Replayed')]).toEqual([200, 'true']);
  expect(retry.body).toMatchObject({ id, status: 'DONE' });
  expect(provider.requests.signHash).toBe(1);
});

it('ends a signature whose worker died three times, and goes on to the next', async () => {
  const { stack, provider, createRemoteTenant } = await startRemoteStack(1, { workers: 4 });
  const tenant = await createRemoteTenant();
  // One runs at a time, so that it is known which holds the slot.
  for (const worker of stack.workers.slice(1)) worker.freeze();
  provider.behave('authorize', 'hang', 3);
  const [doomed, next] = await submitHashes(tenant, 2);

  for (const deaths of [0, 1, 2]) {
    await until('a worker has taken it', () => provider.requests.authorize === deaths + 1);
    expect((await tenant.get(`/v1/signatures/${doomed}`)).body.status).toBe('WAIT_SIGN');
    await stack.workers[deaths]!.kill();
    await stack.sql('UPDATE slots SET deadline = now() WHERE token IS NOT NULL');
    stack.workers[deaths + 1]!.thaw();
  }

  expect(await tenant.ended(doomed!)).toMatchObject({
    status: 'ERROR',
    error: { code: 9010, details: { reason: 'worker-lost' } },
  });
  expect(await tenant.ended(next!)).toMatchObject({ status: 'DONE' });
  expect(provider.requests.signHash).toBe(1);
  const events = await stack.sql('SELECT type FROM events WHERE subject_id = $1', [doomed]);
  expect(events).toEqual([{ type: 'signature.failed' }]);
});
