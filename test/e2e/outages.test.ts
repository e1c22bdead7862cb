import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { type Answer, ApiClient, createTenant, type Tenant } from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';

let stack: Stack;
let tenant: Tenant;

beforeAll(async () => {
  stack = await startStack();
  tenant = await createTenant(stack);
});
afterAll(() => stack.stop());

const readiness = async () => (await new ApiClient(tenant.url).get('/readyz')).status;
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 20_000, interval: 100 });
const signsAgain = () => eventually(async () => expect((await tenant.signHash()).status).toBe(200));

async function refusedInTime(call: () => Promise<Answer>) {
  const start = performance.now();
  const { status, headers, body } = await call();
  expect([status, body.code, headers.get('retry-after')]).toEqual([503, 9010, '2']);
  expect(performance.now() - start).toBeLessThan(5000);
  return body.details;
}

function signal(pids: number[], name: NodeJS.Signals) {
  for (const pid of pids) {
    try {
      process.kill(pid, name);
    } catch {
      // A session that has just ended.
    }
  }
}

/** A frozen server keeps its connections and answers nothing, as one behind a partition does. */
async function whileFrozen(pid: number, work: () => Promise<void>) {
  signal([pid], 'SIGSTOP');
  const children = execFileSync('sh', ['-c', `cat /proc/${pid}/task/*/children`]).toString();
  const pids = [pid, ...children.split(' ').filter(Boolean).map(Number)];
  signal(pids, 'SIGSTOP');
  await work().finally(() => signal(pids, 'SIGCONT'));
}

async function postgresPid() {
  const [row] = await stack.sql(`SELECT pg_read_file('postmaster.pid') AS text`);
  return parseInt(row.text);
}

async function redisPid() {
  const redis = new Redis(stack.redis.url);
  const info = await redis.info('server').finally(() => redis.disconnect());
  return Number(/process_id:(\d+)/.exec(info)![1]);
}

describe.runIf(process.platform === 'linux')('a frozen server', () => {
  it('Postgres: open and new calls get their 503, also those that wait for a connection', async () => {
    await signsAgain();
    await whileFrozen(await postgresPid(), async () => {
      const reads = Array.from({ length: 40 }, () => () => tenant.get('/v1/signatures'));
      await Promise.all([...reads, () => tenant.signHash()].map(refusedInTime));
      expect(await readiness()).toBe(503);
      expect(await refusedInTime(() => tenant.signHash())).toEqual({ reason: 'database' });
    });
    await signsAgain();
    expect(await readiness()).toBe(200);
  });

  it('Postgres: a change that had been sent is answered as of unknown outcome', async () => {
    const pid = await postgresPid();
    const locked = stack.sql('BEGIN; LOCK api_keys IN SHARE MODE; SELECT pg_sleep(3); COMMIT');
    await eventually(async () => {
      const held = `SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'`;
      expect(await stack.sql(held)).toHaveLength(1);
    });
    const answer = tenant.post('/v1/api-keys', { name: 'In doubt' });
    await eventually(async () => {
      expect(await stack.sql('SELECT FROM pg_locks WHERE NOT granted')).toHaveLength(1);
    });
    await whileFrozen(pid, async () => {
      expect(await refusedInTime(() => answer)).toMatchObject({ outcome: 'unknown' });
    });
    await locked;
    await signsAgain();
  });

  it('Redis: signing is refused and reads go on, through several reconnections', async () => {
    await whileFrozen(await redisPid(), async () => {
      const read = tenant.get('/v1/signatures');
      expect(await refusedInTime(() => tenant.signHash())).toEqual({ reason: 'redis' });
      expect((await read).status).toBe(200);
      await sleep(4500);
      expect(await readiness()).toBe(503);
      expect((await tenant.get('/v1/signatures')).status).toBe(200);
    });
    await signsAgain();
    expect(await readiness()).toBe(200);
  });
});

it.each(['postgres', 'redis'] as const)(
  'refuses while %s is stopped, then recovers',
  async (it) => {
    await stack[it].stop();
    await refusedInTime(() => tenant.signHash());
    await eventually(async () => expect(await readiness()).toBe(503));
    await stack[it].start();
    await signsAgain();
  },
);

it('does not take its own stall for an outage', async () => {
  const api = stack.apis[0]!;
  await signsAgain();
  const before = api.logs().length;
  const answers = Array.from({ length: 20 }, () => tenant.get('/v1/signatures'));
  await Promise.race(answers);
  api.freeze();
  await sleep(5000);
  api.thaw();

  expect(new Set((await Promise.all(answers)).map(({ status }) => status))).toEqual(new Set([200]));
  expect((await tenant.signHash()).status).toBe(200);
  expect(api.logs().slice(before)).not.toContain('cannot be reached');
});
