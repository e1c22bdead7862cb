import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { RoleProcess } from '../support/stack.js';
import { complaintsOf, OUTAGE_NOTICES } from './complaints.js';
import { until } from './observer.js';
import { outcomesOf, startRemoteStack, submitHashes } from './remote-stack.js';

/** Well short of the 70 seconds after which a process gives up on its open work. */
const PROMPTLY_MS = 10_000;

const statusOf = async ({ url }: RoleProcess, path: string) => (await fetch(url + path)).status;

function exitCodesOf(processes: RoleProcess[]) {
  const late = sleep(PROMPTLY_MS, 'still running', { ref: false });
  return Promise.all(processes.map((each) => Promise.race([each.stop(), late])));
}

describe('on SIGTERM', () => {
  it('a worker fails /readyz, takes nothing new, and finishes its open calls', async () => {
    const { stack, provider, createRemoteTenant } = await startRemoteStack(4);
    const [worker, tenant] = [stack.workers[0]!, await createRemoteTenant()];
    provider.hold();
    const ids = await submitHashes(tenant, 6);
    await until('four calls are open', () => provider.open === 4);

    const exited = worker.stop();
    await until('/readyz fails', async () => (await statusOf(worker, '/readyz')) === 503);
    expect(await statusOf(worker, '/healthz')).toBe(200);
    const since = new Date();
    await until('it has renewed its leases', async () => {
      const renewed = `SELECT FROM slots WHERE deadline > $1::timestamptz + interval '10 seconds'`;
      return (await stack.sql(renewed, [since])).length === 4;
    });
    provider.release();

    expect(await exited).toBe(0);
    expect(provider.calls).toHaveLength(4);
    expect(await stack.sql(`SELECT FROM signatures WHERE status = 'DONE'`)).toHaveLength(4);
    await worker.start();
    expect(await outcomesOf(tenant, ids)).toEqual(Array(6).fill('DONE'));
    expect(provider.calls).toHaveLength(6);
    expect(complaintsOf([worker])).toEqual([]);
  });

  it('both roles exit promptly while Redis is down, even with jobs on their way to it', async () => {
    const { stack, provider, createRemoteTenant } = await startRemoteStack(4);
    const processes = [...stack.apis, ...stack.workers];
    const tenant = await createRemoteTenant();
    provider.hold();
    const ids = await submitHashes(tenant, 6);
    await until('four calls are open', () => provider.open === 4);

    const redis = new Redis(stack.redis.url).on('error', () => undefined);
    onTestFinished(() => redis.disconnect());
    await redis.call('CLIENT', 'PAUSE', 60_000, 'WRITE');
    provider.release();
    await until('the other two are granted', async () => {
      return (await stack.sql(`SELECT FROM slots WHERE state = 'granted'`)).length === 2;
    });
    await stack.redis.stop();

    expect(await exitCodesOf(processes)).toEqual([0, 0]);
    await stack.redis.start();
    await Promise.all(processes.map((each) => each.start()));
    expect(await outcomesOf(tenant, ids)).toEqual(Array(6).fill('DONE'));
    expect(complaintsOf(processes, OUTAGE_NOTICES)).toEqual([]);
  });

  it('both roles exit promptly while Postgres is down, if nothing has been sent', async () => {
    const { stack, provider, createRemoteTenant } = await startRemoteStack(4);
    const processes = [...stack.apis, ...stack.workers];
    const tenant = await createRemoteTenant();
    provider.behave('authorize', 'hang', 2);
    const ids = await submitHashes(tenant, 2);
    await until('both are being authorized', () => provider.requests.authorize === 2);
    await stack.postgres.stop();
    provider.release();

    expect(await exitCodesOf(processes)).toEqual([0, 0]);
    expect(provider.calls).toEqual([]);
    await stack.postgres.start();
    await stack.sql('UPDATE slots SET deadline = now() WHERE token IS NOT NULL');
    await Promise.all(processes.map((each) => each.start()));
    expect(await outcomesOf(tenant, ids)).toEqual(['DONE', 'DONE']);
    expect(complaintsOf(processes, OUTAGE_NOTICES)).toEqual([]);
  });

  it("a worker with a provider's signature in hand waits for Postgres to store it", async () => {
    const { stack, provider, createRemoteTenant } = await startRemoteStack(4);
    const [worker, tenant] = [stack.workers[0]!, await createRemoteTenant()];
    provider.hold();
    const ids = await submitHashes(tenant, 1);
    await until('the call is open', () => provider.open === 1);
    await stack.postgres.crash();

    const exited = worker.stop();
    provider.release();
    expect(await Promise.race([exited, sleep(1500, 'still running')])).toBe('still running');
    await stack.postgres.start();

    expect(await exited).toBe(0);
    expect(await outcomesOf(tenant, ids)).toEqual(['DONE']);
  });
});
