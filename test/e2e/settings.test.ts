import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Database } from '#database';
import { freePort } from '../../apps/cli/src/servers/loopback.js';
import { ApiClient, createTenant } from '../support/api-client.js';
import { type Env, runCommand } from '../support/command.js';
import { type Stack, startStack } from '../support/stack.js';

const SECRET = 'hunter2-secret';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack();
});
afterAll(() => stack?.stop());

/** Answers the message of a start that must fail, plainly and with no secret in it. */
async function refusal(command: string, overrides: Env) {
  const { code, output } = await runCommand([command], { ...stack.env, PORT: '0', ...overrides });
  expect(code, output).toBe(1);
  expect(output).not.toMatch(/^\s+at /m);
  const { QGW_MASTER_KEY, QGW_ADMIN_TOKEN, DATABASE_URL } = stack.env;
  for (const secret of [SECRET, QGW_MASTER_KEY, QGW_ADMIN_TOKEN, new URL(DATABASE_URL).password]) {
    expect(output).not.toContain(secret);
  }
  return output;
}

describe('the command', () => {
  it('prints its version and its commands with no settings', async () => {
    const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
    expect(await runCommand(['--version'])).toEqual({ code: 0, output: `${version}\n` });
    expect((await runCommand(['--help'])).output).toMatch(/dev .*migrate .*api .*worker /s);
  });
});

describe('a start', () => {
  it.each([
    ['migrate', 'DATABASE_URL', undefined],
    ['api', 'DATABASE_URL', undefined],
    ['worker', 'REDIS_URL', undefined],
    ['worker', 'QGW_MASTER_KEY', undefined],
    ['migrate', 'DATABASE_URL', `mysql://user:${SECRET}@127.0.0.1/db`],
    ['api', 'REDIS_URL', SECRET],
    ['api', 'QGW_MASTER_KEY', SECRET],
    ['worker', 'QGW_OFFLINE', 'perhaps'],
    ['api', 'QGW_ADMIN_TOKEN', SECRET],
    ['worker', 'PORT', 'eighty'],
    ['worker', 'QGW_WORKER_PROCESSES', 'all'],
    ['worker', 'QGW_SIGNERS', `[{"name": ${SECRET}`],
  ])('of %s is stopped by %s = %s, and names it', async (command, name, value) => {
    expect(await refusal(command, { [name]: value })).toContain(name);
  });

  it.each(['migrate', 'api'])('of %s names a database that refuses its password', async (role) => {
    const DATABASE_URL = Object.assign(new URL(stack.postgres.url), { password: SECRET }).href;
    expect(await refusal(role, { DATABASE_URL })).toContain('DATABASE_URL');
  });

  it('names a database that does not answer', async () => {
    const DATABASE_URL = `postgresql://user:${SECRET}@127.0.0.1:${await freePort()}/db`;
    expect(await refusal('worker', { DATABASE_URL })).toContain('DATABASE_URL');
  });

  it('says so when its port is in use', async () => {
    const PORT = new URL(stack.apis[0]!.url).port;
    expect(await refusal('api', { PORT })).toMatch(new RegExp(`PORT.*${PORT}.*EADDRINUSE`));
  });

  it.each(['api', 'worker'])('of %s on an unmigrated database says what to run', async (role) => {
    const DATABASE_URL = await stack.createDatabase();
    expect(await refusal(role, { DATABASE_URL })).toContain('quillgate migrate');
  });

  it.each(['api', 'worker'])('of %s is stopped by another master key', async (role) => {
    const QGW_MASTER_KEY = randomBytes(32).toString('base64');
    const message = await refusal(role, { QGW_MASTER_KEY });
    expect(message).toContain('QGW_MASTER_KEY');
    expect(message).not.toContain(QGW_MASTER_KEY);
  });
});

describe('an API of several processes', () => {
  it('shares one port and one rate limit, sums its metrics, and stops as one', async () => {
    const api = await stack.startApi({ QGW_API_PROCESSES: '2' });
    const tenant = (await createTenant(stack, { tier: 'free', limits: { 'read-key': 15 } })).at(
      api,
    );
    const answers = await Promise.all(Array.from({ length: 20 }, () => tenant.get('/v1/me')));
    expect(answers.filter(({ status }) => status === 200)).toHaveLength(15);

    const scraper = new ApiClient(api.url, stack.env.QGW_METRICS_TOKEN);
    const metrics = (await scraper.get('/metrics')).bytes.toString();
    expect(metrics).toContain(
      'quillgate_requests_total{method="GET",route="/v1/me",status="200"} 15',
    );
    expect(metrics).toMatch(/^process_start_time_seconds \d{10}$/m);
    expect(await api.stop()).toBe(0);
    const served = api
      .logs()
      .split('\n')
      .filter((line) => line.includes('/v1/me'));
    expect(new Set(served.map((line) => JSON.parse(line).pid)).size).toBe(2);
    expect(api.logs().match(/"msg":"stopped"/g)).toHaveLength(2);
  });

  it('does not start with more processes than Postgres has connections for', async () => {
    await expect(
      Database.connect({ databaseUrl: stack.postgres.url, processes: 64 }),
    ).rejects.toThrow(
      /^64 processes need 960 connections, and Postgres allows \d+\..*QGW_API_PROCESSES/,
    );
  });
});

describe('a worker of several processes', () => {
  it('is one worker to its operator: one set of metrics, and one stop', async () => {
    await stack.workers[0]!.stop();
    const worker = await stack.startWorker({ QGW_WORKER_PROCESSES: '2' });
    const tenant = await createTenant(stack);
    await Promise.all(Array.from({ length: 20 }, () => tenant.signHash()));

    const scraper = new ApiClient(worker.url, stack.env.QGW_METRICS_TOKEN);
    const lines = (await scraper.get('/metrics')).bytes.toString().split('\n');
    expect(lines).toEqual(
      expect.arrayContaining([
        'quillgate_wait_duration_seconds_count{signer="software",lane="interactive"} 20',
        'quillgate_signatures_ended_total{signer="software",outcome="DONE"} 20',
        'quillgate_slots{signer="software"} 32',
        'quillgate_dependency_up{dependency="postgres"} 1',
        'quillgate_scrape_complete 1',
      ]),
    );
    expect(await worker.stop()).toBe(0);
    expect(worker.logs().match(/"msg":"stopped"/g)).toHaveLength(2);
  });
});
