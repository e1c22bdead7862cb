import { expect, it } from 'vitest';
import { type ApiClient, newHash } from '../support/api-client.js';
import { verified } from '../support/webhook-receiver.js';
import { useWebhookRig } from '../support/webhook-rig.js';

const rig = useWebhookRig(2);
const SIGNED = { events: ['signature.completed'] };

async function signMany(client: ApiClient, count: number) {
  const documents = Array.from({ length: 50 }, () => ({ hash: newHash() }));
  for (let sent = 0; sent < count; sent += 50) {
    const batch = await client.post('/v1/signature-batches', { documents, format: 'raw' });
    expect(batch.status).toBe(202);
  }
}

async function pendingOf({ organizationId }: { organizationId: string }) {
  const rows = await rig.stack.sql(
    `SELECT FROM deliveries WHERE organization_id = $1 AND status = 'pending'`,
    [organizationId],
  );
  return rows.length;
}

it('delays no other receiver by 300 deliveries that are stuck on one', async () => {
  const [stuck, neighbour] = [await rig.tenant(), await rig.tenant()];
  const hanging = await rig.subscribe(stuck, 'hang', SIGNED);
  await signMany(stuck, 300);
  await expect.poll(() => pendingOf(stuck), { timeout: 30_000 }).toBe(300);

  for (const tenant of [neighbour, stuck]) {
    const [hook, callback] = [await rig.subscribe(tenant), await rig.receiver()];
    expect((await tenant.signHash({ callback: { url: callback.url } })).status).toBe(200);
    await Promise.all([hook.got(1, 2000), callback.got(1, 2000)]);
  }
  // Over both workers, and until the first calls have had their 10 seconds.
  expect(hanging.received.length).toBeGreaterThanOrEqual(16);
  const timedOut = () =>
    rig.stack.sql(
      `SELECT attempts -> 0 AS a FROM deliveries WHERE status = 'pending' AND failures > 0 LIMIT 1`,
    );
  await expect.poll(timedOut, { timeout: 15_000 }).toMatchObject([{ a: { error: 'timeout' } }]);
  const [{ a }] = await timedOut();
  expect(Math.round(a.durationMs / 1000)).toBeGreaterThanOrEqual(10);
  expect(hanging.maxOpen).toBe(16);
});

it("bounds an organization's open deliveries, and keeps places for its other receivers", async () => {
  const tenant = await rig.tenant();
  const hanging = await rig.receiver('hang');
  for (let i = 0; i < 10; i++) await tenant.create('/v1/webhooks', { url: hanging.url, ...SIGNED });
  await signMany(tenant, 50);
  await expect.poll(() => pendingOf(tenant), { timeout: 30_000 }).toBe(500);
  await hanging.got(64);

  const healthy = await rig.subscribe(tenant);
  await tenant.signHash();
  await healthy.got(1, 2000);
  expect(hanging.maxOpen).toBe(64);
});

it('loses no event when workers are killed before or during its delivery, and Redis is lost', async () => {
  const tenant = await rig.tenant();
  const hook = await rig.subscribe(tenant, 'hang');
  const during = (await tenant.signHash()).body.id;
  await hook.got(1);

  // While another holds the outbox's lock, a signature is finished and its event is not drained.
  const holder = rig.stack
    .sql(`SELECT pg_advisory_lock(hashtext('fan_out'), 0), pg_sleep(60) AS holder`)
    .catch(() => undefined);
  const holders = `FROM pg_stat_activity WHERE wait_event = 'PgSleep'`;
  await expect.poll(() => rig.stack.sql(`SELECT ${holders}`), { timeout: 5000 }).toHaveLength(1);
  const before = (await tenant.signHash()).body.id;
  await Promise.all(rig.stack.workers.map((worker) => worker.kill()));
  await rig.stack.sql(`SELECT pg_cancel_backend(pid) ${holders}`);
  await holder;
  expect(await hook.log()).toHaveLength(1);
  await rig.stack.redis.flush();

  hook.answer = 200;
  await rig.advance('15 seconds');
  await rig.stack.workers[0]!.start();
  await rig.settled();
  const events = hook.received.map((each) => verified(each, hook.secret));
  expect(events.map(({ data }) => data.id).sort()).toEqual([during, during, before]);
  expect(new Set(events.map(({ id }) => id)).size).toBe(2);
  expect(await hook.log('?status=delivered')).toHaveLength(2);
  expect(rig.stack.workers.map((worker) => worker.logs()).join()).not.toContain('"level":"error"');
});
