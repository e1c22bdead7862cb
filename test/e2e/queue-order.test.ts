import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ASYNC, newHash } from '../support/api-client.js';
import { A_TICK_MS, useQueueRig } from '../support/queue-rig.js';

const rig = useQueueRig();
const BULK = { priority: 'bulk' };
const PATIENT = { timeout: 15_000 };

describe('1. accepted means durable', () => {
  it('keeps what it accepted through a crash of Postgres and the loss of Redis', async () => {
    const tenant = await rig.tenant('four');
    const done = (await tenant.signHash()).body;
    await rig.pause('four');
    const accepted = await rig.enqueue(tenant, 10);
    await rig.stack.postgres.crash();
    await rig.stack.redis.flush();
    await rig.stack.postgres.start();

    await expect.poll(async () => (await rig.resume('four')).status, PATIENT).toBe(200);
    const ended = await rig.allEnded(tenant, accepted);
    expect(ended.map(({ status }) => status)).toEqual(Array(10).fill('DONE'));
    expect((await tenant.get(`/v1/signatures/${done.id}`)).body).toEqual(done);
  });
});

describe('2. no overtaking', () => {
  it("calls the provider in the order of an organization's admissions", async () => {
    const tenant = await rig.tenant('one');
    const accepted = await rig.enqueue(tenant, 25);
    await rig.allEnded(tenant, accepted);
    expect(rig.provider.calls.slice(-25).map(({ hash }) => hash)).toEqual(
      accepted.map(({ hash }) => hash),
    );
  });

  it('starts them in order with several slots, whichever key sent them', async () => {
    const tenant = await rig.tenant('four');
    const second = await tenant.withNewKey();
    rig.provider.delayMs = 30;
    const accepted = [...(await rig.enqueue(tenant, 20)), ...(await rig.enqueue(second, 5))];
    const starts = (await rig.allEnded(tenant, accepted)).map(({ startedAt }) => startedAt);
    expect(starts).toEqual(starts.toSorted());
  });
});

describe('3. organizations take turns', () => {
  it("costs a signature one turn for each neighbour, however long the neighbour's backlog", async () => {
    const [flood, other, quiet] = await Promise.all([1, 2, 3].map(() => rig.tenant('one')));
    await rig.pause('one');
    const f = await rig.enqueue(flood!, 20);
    const o = await rig.enqueue(other!, 4);
    const q = await rig.enqueue(quiet!, 2);
    await rig.resume('one');
    await rig.allEnded(flood!, f);
    expect(rig.callOrder({ f, o, q })).toBe('foqfoqfofo' + 'f'.repeat(16));
  });
});

describe('4. bulk goes after interactive', () => {
  it('starts all that is interactive first, whatever a bulk key asks for', async () => {
    const tenant = await rig.tenant('one');
    const bulkKey = await tenant.withNewKey(BULK);
    await rig.pause('one');
    const b = await rig.enqueue(bulkKey, 3, { priority: 'interactive' });
    const i = await rig.enqueue(tenant, 12);
    await rig.resume('one');
    expect((await rig.allEnded(tenant, b))[0].priority).toBe('bulk');
    expect(rig.callOrder({ b, i })).toBe('i'.repeat(12) + 'bbb');
  });

  it('gives bulk that has waited over a minute one start in ten', async () => {
    const tenant = await rig.tenant('one');
    await rig.pause('one');
    const b = await rig.enqueue(tenant, 4, BULK);
    const i = await rig.enqueue(tenant, 30);
    await rig.age(b, 61);
    await rig.resume('one');
    await rig.allEnded(tenant, [...i, ...b]);
    expect(rig.callOrder({ b, i })).toMatch(/^i{0,9}bi{9}bi{9}bi+bi*$/);
  });

  it('keeps the slots beyond its share free for interactive signatures', async () => {
    const tenant = await rig.tenant('four');
    rig.provider.hold();
    await rig.enqueue(tenant, 6, BULK);
    await sleep(A_TICK_MS);
    expect(rig.provider.open).toBe(1);

    await rig.enqueue(tenant, 4);
    await expect.poll(() => rig.provider.open, PATIENT).toBe(4);
    expect(await rig.status('four')).toMatchObject({
      capacity: 4,
      slotsInUse: 4,
      health: 'healthy',
      lanes: {
        interactive: { waiting: 1, oldestAgeSeconds: expect.any(Number) },
        bulk: { waiting: 5, oldestAgeSeconds: expect.any(Number) },
      },
    });
  });
});

describe('5. capacity holds across all workers', () => {
  it('fills the capacity, and never passes it', async () => {
    const tenants = await Promise.all([1, 2, 3].map(() => rig.tenant('four')));
    rig.provider.delayMs = 60;
    const accepted = await Promise.all(tenants.map((tenant) => rig.enqueue(tenant, 20)));
    await Promise.all(tenants.map((tenant, index) => rig.allEnded(tenant, accepted[index]!)));

    expect(rig.provider.maxOpen).toBe(4);
    const ids = accepted.flat().map(({ id }) => id);
    for (const worker of rig.stack.workers) {
      expect(ids.some((id) => worker.logs().includes(id))).toBe(true);
    }
  });
});

describe('7. expiry', () => {
  it('ends a signature that still waits, and never starts it', async () => {
    const tenant = await rig.tenant('one');
    const key = await tenant.withNewKey({ expiresSecondsDefault: 60 });
    await rig.pause('one');
    const late = await rig.enqueue(key, 1);
    const patient = await rig.enqueue(key, 1, { expiresInSeconds: 600 });
    await rig.age([...late, ...patient], 59);

    const ended = await tenant.ended(late[0]!.id);
    expect(ended).toMatchObject({
      status: 'ERROR',
      startedAt: null,
      error: { code: 9009, details: { reason: 'expired' } },
    });
    const lateness = Date.parse(ended.completedAt) - Date.parse(ended.expiresAt);
    expect(lateness).toSatisfy((ms: number) => ms >= 0 && ms <= 5000);
    expect(
      await rig.stack.sql('SELECT type FROM events WHERE subject_id = $1', [ended.id]),
    ).toEqual([{ type: 'signature.failed' }]);

    const overdue = await rig.enqueue(key, 1);
    await rig.age(overdue, 60);
    await rig.resume('one');
    await rig.allEnded(tenant, [...patient, ...overdue]);
    expect(rig.callOrder({ l: late, p: patient, o: overdue })).toBe('p');
  });
});

describe('8. backlog', () => {
  it('admits exactly 20 of 60 that race for a quota of 20, and counts the lanes apart', async () => {
    const tenant = await rig.tenant('four', { limits: { backlog: 20, 'bulk-backlog': 3 } });
    await rig.pause('four');
    const answers = await Promise.all(
      Array.from({ length: 60 }, (_, i) =>
        tenant.at(rig.stack.apis[i % 2]!).signHash({}, { 'Idempotency-Key': `race-${i}` }),
      ),
    );
    const refused = answers.filter(({ status }) => status !== 202);
    expect(refused).toHaveLength(40);
    for (const { status, body, headers } of refused) {
      expect([status, body.code, body.details.violatedPolicies]).toEqual([429, 9009, ['backlog']]);
      expect(headers.get('ratelimit-policy')).toBe('"backlog";q=20');
      expect(headers.get('qgw-should-retry')).toBe('true');
      expect(Number(headers.get('retry-after'))).toBeGreaterThan(0);
    }
    expect((await tenant.get('/v1/signatures?limit=200')).body.data).toHaveLength(20);

    const batch = (size: number) =>
      tenant.post('/v1/signature-batches', {
        ...BULK,
        documents: Array.from({ length: size }, () => ({ hash: newHash() })),
      });
    expect((await batch(4)).headers.get('ratelimit-policy')).toBe('"backlog";q=3');
    expect((await batch(3)).status).toBe(202);

    // A refusal left its key unused, and the operator's change is felt.
    await rig.operator.patch(`/admin/v1/organizations/${tenant.organizationId}`, {
      limits: { backlog: null },
    });
    const key = { 'Idempotency-Key': `race-${answers.indexOf(refused[0]!)}` };
    await expect
      .poll(async () => (await tenant.signHash({}, key)).status, { timeout: 2000 })
      .toBe(202);
  });

  it("refuses while the organization's oldest on that signer is past the age limit", async () => {
    const [tenant, neighbour] = await Promise.all([1, 2].map(() => rig.tenant('one')));
    const local = await tenant!.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
    await rig.pause('one');
    await rig.age(await rig.enqueue(tenant!, 1), 601);

    expect((await tenant!.signHash()).body.details.violatedPolicies).toEqual(['backlog']);
    expect((await tenant!.signHash(BULK)).status).toBe(202);
    expect((await tenant!.signHash({ credentialId: local.id })).status).toBe(200);
    expect((await neighbour!.signHash()).status).toBe(202);
  });
});

describe('the 202 comes at once', () => {
  // A POST that waited would get its 200 when the provider lets go.
  async function answerWhileHeld(send: () => Promise<{ status: number; body: any }>) {
    const letGo = setTimeout(() => {
      rig.provider.release();
      void rig.resume('one');
    }, 5000);
    return send().finally(() => clearTimeout(letGo));
  }

  it('for an asyncDefault key, for bulk, and when the signer is paused', async () => {
    const tenant = await rig.tenant('one');
    const key = await tenant.withNewKey({ asyncDefault: true });
    rig.provider.hold();
    expect((await answerWhileHeld(() => key.signHash())).status).toBe(202);
    expect((await answerWhileHeld(() => tenant.signHash(BULK))).status).toBe(202);
    await rig.pause('one');
    expect(await answerWhileHeld(() => tenant.signHash())).toMatchObject({
      status: 202,
      body: { estimatedWaitSeconds: null },
    });
  });

  it('when as many wait as the sign-concurrent limit, and not before', async () => {
    const tenant = await rig.tenant('one', { limits: { 'sign-concurrent': 2 } });
    rig.provider.hold();
    await rig.enqueue(tenant, 1);
    await expect.poll(() => rig.provider.open, PATIENT).toBe(1);
    await rig.enqueue(tenant, 1);
    const second = tenant.signHash();
    await expect.poll(async () => (await rig.status('one')).lanes.interactive.waiting).toBe(2);

    expect((await answerWhileHeld(() => tenant.signHash())).status).toBe(202);
    rig.provider.release();
    expect((await second).status).toBe(200);
  });

  it('when the estimated wait is past the 25 seconds', async () => {
    const tenant = await rig.tenant('one');
    await rig.stack.sql(`UPDATE signers SET call_seconds = NULL WHERE name = 'one'`);
    rig.provider.delayMs = 1000;
    await tenant.signHash();
    await sleep(A_TICK_MS);
    rig.provider.delayMs = 0;
    rig.provider.hold();
    const documents = Array.from({ length: 50 }, () => ({ hash: newHash() }));
    for (let i = 0; i < 2; i++) await tenant.post('/v1/signature-batches', { documents }, ASYNC);

    const { status, body } = await answerWhileHeld(() => tenant.signHash());
    expect(status).toBe(202);
    expect(body.estimatedWaitSeconds).toSatisfy((seconds: number) => seconds > 25 && seconds < 200);
  });
});
