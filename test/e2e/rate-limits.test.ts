import { once } from 'node:events';
import { request } from 'node:http';
import { type AddressInfo, connect, createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { getRateLimits } from 'ratelimit-header-parser';
import { parseList } from 'structured-headers';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  type Answer,
  ApiClient,
  ASYNC,
  createTenant,
  operatorOf,
  type Tenant,
} from '../support/api-client.js';
import { type Stack, startStack } from '../support/stack.js';

let stack: Stack;

beforeAll(async () => {
  stack = await startStack({ apis: 2, workers: 0 });
});
afterAll(() => stack?.stop());

const starter = (limits?: Record<string, number>) =>
  createTenant(stack, { tier: 'starter', limits });
const change = (tenant: Tenant, changes: object) =>
  operatorOf(stack).patch(`/admin/v1/organizations/${tenant.organizationId}`, changes);
const violated = (answer: Answer) => answer.body.details?.violatedPolicies;
const limitHeaders = ({ headers }: Answer) =>
  [...headers.keys()].filter((name) => name.includes('ratelimit'));
const policies = ({ headers }: Answer) =>
  parseList(headers.get('ratelimit-policy')!).map(([name, items]) => ({
    name,
    ...Object.fromEntries(items),
  }));

/** Both families, as another's parser reads them. They must agree. */
function standing({ headers }: Answer) {
  const families = getRateLimits(headers).filter(({ reset }) => reset);
  expect(families).toHaveLength(2);
  const [plain, prefixed] = families;
  expect(prefixed).toMatchObject({ limit: plain!.limit, remaining: plain!.remaining });
  expect(Math.abs(+prefixed!.reset! - +plain!.reset!)).toBeLessThan(5000);
  const reset = Number(headers.get('ratelimit-reset'));
  return { limit: plain!.limit, remaining: plain!.remaining, reset };
}

/** A POST whose body never ends. */
function startUpload({ url, secret }: ApiClient, length = 1000) {
  const upload = request(`${url}/v1/signatures`, {
    method: 'POST',
    agent: false,
    headers: {
      Authorization: secret,
      'Content-Type': 'application/json',
      'Content-Length': length,
    },
  });
  upload.on('error', () => undefined).write('{');
  onTestFinished(() => void upload.destroy());
  return upload;
}

describe('windows', () => {
  it('pass exactly 200 of 260 reads that race across two APIs', async () => {
    const tenant = await starter();
    const answers = await Promise.all(
      Array.from({ length: 260 }, (_, index) => tenant.at(stack.apis[index % 2]!).get('/v1/me')),
    );
    const passed = answers.filter(({ status }) => status === 200);
    expect(passed.map((answer) => standing(answer).remaining!).sort((a, b) => a - b)).toEqual([
      ...Array(200).keys(),
    ]);
    expect(answers.filter(({ status }) => status === 429)).toHaveLength(60);
  });

  it('refuse in the documented shape, and name every full one', async () => {
    const tenant = await starter({ 'read-key': 1, 'read-org': 2 });
    const [second, third] = [await tenant.withNewKey(), await tenant.withNewKey()];
    await tenant.get('/v1/me');
    await second.get('/v1/me');
    const refused = await tenant.get('/v1/me');
    const retryAfter = Number(refused.headers.get('retry-after'));
    expect(refused.body).toEqual({
      error: 'Too Many Requests',
      code: 9009,
      name: 'RATE_LIMITED',
      message: `Rate limit exceeded. Please retry after ${retryAfter} seconds.`,
      details: { violatedPolicies: ['read-key', 'read-org'] },
      requestId: refused.headers.get('x-request-id'),
    });
    expect(refused.headers.get('qgw-should-retry')).toBe('true');
    expect(standing(refused)).toEqual({ limit: 1, remaining: 0, reset: retryAfter });
    expect(violated(await third.get('/v1/me'))).toEqual(['read-org']);
  });

  it('of one second let a call pass after Retry-After', async () => {
    const tenant = await createTenant(stack, { limits: { 'read-key-burst': 2 } });
    const answers = await Promise.all(Array.from({ length: 20 }, () => tenant.get('/v1/me')));
    const refused = answers.find(({ status }) => status === 429)!;
    expect(violated(refused)).toEqual(['read-key-burst']);
    expect(standing(refused)).toEqual({ limit: 2, remaining: 0, reset: 1 });
    await sleep(Number(refused.headers.get('retry-after')) * 1000);
    expect((await tenant.get('/v1/me')).status).toBe(200);
  });

  it("count a bulk key's signatures as bulk, and a lowered priority as sign", async () => {
    const tenant = await starter({ 'sign-org': 1 });
    const bulk = await tenant.withNewKey({ priority: 'bulk' });
    expect((await tenant.signHash({ priority: 'bulk' })).status).toBe(202);
    expect(violated(await tenant.signHash())).toEqual(['sign-org']);
    const answer = await bulk.signHash();
    expect(answer.status).toBe(202);
    expect(policies(answer).map(({ name }) => name)).toEqual(['bulk-key', 'bulk-org']);
  });

  it('follow an override on both APIs within 2 seconds', async () => {
    const tenant = await starter();
    const statuses = () =>
      Promise.all(
        stack.apis.slice(0, 2).map(async (api) => (await tenant.at(api).get('/v1/me')).status),
      );
    expect(await statuses()).toEqual([200, 200]);
    await change(tenant, { limits: { 'read-key': 1 } });
    await sleep(2000);
    expect(await statuses()).toEqual([429, 429]);
    await change(tenant, { limits: { 'read-key': null } });
    await sleep(2000);
    expect(await statuses()).toEqual([200, 200]);
  });
});

describe('headers', () => {
  it('list the windows as a structured field', async () => {
    const tenant = await createTenant(stack, { tier: 'team' });
    const answer = await tenant.signHash({}, ASYNC);
    expect(policies(answer)).toEqual([
      { name: 'sign-key', q: 600, w: 60 },
      { name: 'sign-org', q: 1200, w: 60 },
      { name: 'sign-key-burst', q: 30, w: 1 },
      { name: 'sign-org-burst', q: 60, w: 1 },
    ]);
    expect(standing(answer)).toMatchObject({ limit: 600, remaining: 599 });
  });

  it('count Reset from the answer, after a wait', async () => {
    const answer = await (await starter()).signHash({}, { Prefer: 'wait=2' });
    expect(standing(answer).reset).toBeLessThan(60);
  });

  it('come with errors too, which count', async () => {
    const key = await (await starter()).withNewKey();
    const answers = [
      await key.post('/v1/documents', { unknown: true }),
      await key.post('/v1/api-keys', { name: 'Not allowed' }),
      await key.delete('/v1/documents/doc_0'),
      await key.patch('/v1/signatures/sig_0', { metadata: 'x'.repeat(2 ** 20) }),
    ];
    expect(answers.map((answer) => [answer.status, standing(answer).remaining])).toEqual([
      [400, 119],
      [403, 118],
      [404, 117],
      [413, 116],
    ]);
  });

  it('never turn a 403, an unknown path or the deletion of a key into a 429', async () => {
    const tenant = await starter({ 'write-org': 2 });
    const key = await tenant.withNewKey();
    expect((await tenant.post('/v1/documents', {})).status).toBe(429);
    const answers = [
      await key.post('/v1/api-keys', { name: 'Not allowed' }),
      await key.post('/v1/unknown', {}),
      await tenant.delete(`/v1/api-keys/${key.apiKeyId}`),
    ];
    expect(answers.map(({ status }) => status)).toEqual([403, 404, 204]);
    for (const answer of answers) expect(standing(answer)).toMatchObject({ remaining: 0 });
  });

  it('describe the backlog alone when it refuses, and that refusal counts', async () => {
    const tenant = await starter({ backlog: 1, 'sign-key': 2 });
    await tenant.signHash({}, ASYNC);
    const refused = await tenant.signHash({}, ASYNC);
    expect(policies(refused)).toEqual([{ name: 'backlog', q: 1 }]);
    const reset = Number(refused.headers.get('retry-after'));
    expect(standing(refused)).toEqual({ limit: 1, remaining: 0, reset });
    expect(violated(await tenant.signHash({}, ASYNC))).toEqual(['sign-key']);
  });
});

it('counts a call in another workspace against the key, also when there is no such workspace', async () => {
  const tenant = await starter();
  const { id } = await tenant.create('/v1/workspaces', { name: 'Other' });
  const there = await tenant.get('/v1/me', { 'QGW-Workspace': id });
  const nowhere = await tenant.get('/v1/me', { 'QGW-Workspace': 'ws_0' });
  expect([there.body.workspace.id, standing(there).remaining]).toEqual([id, 199]);
  expect([nowhere.status, standing(nowhere).remaining]).toEqual([404, 198]);
});

describe('sign-concurrent', () => {
  const roomForOne = () => starter({ 'sign-concurrent': 1, 'sign-key': 5000, 'sign-org': 5000 });
  const untilStatus = (client: ApiClient, status: number, timeout = 5000) =>
    vi.waitFor(async () => expect((await client.signHash({}, ASYNC)).status).toBe(status), {
      timeout,
      interval: 100,
    });

  /** Resolves once the upload holds the one place. */
  async function occupy(client: ApiClient) {
    return vi.waitFor(async () => {
      const upload = startUpload(client);
      await sleep(200);
      const { status } = await client.signHash({}, ASYNC);
      if (status !== 429) upload.destroy();
      expect(status).toBe(429);
      return upload;
    }, 10_000);
  }

  it('never refuses a client that makes one call after another', async () => {
    const tenant = await roomForOne();
    for (let call = 0; call < 100; call++) {
      const client = tenant.at(stack.apis[call % 2]!);
      const isBad = call % 3 === 0;
      const { status } = await client.signHash(isBad ? { unknown: true } : {}, ASYNC);
      expect(status).toBe(isBad ? 400 : 202);
    }
  });

  it('counts bulk apart, charges a refusal nothing, and ends with a hang-up', async () => {
    const tenant = await roomForOne();
    const bulk = await tenant.withNewKey({ priority: 'bulk' });
    const upload = await occupy(tenant);
    const [first, second] = [await tenant.signHash(), await tenant.signHash()];
    expect(violated(second)).toEqual(['sign-concurrent']);
    expect(second.headers.get('retry-after')).toBe('1');
    expect(standing(second).remaining).toBe(standing(first).remaining);
    expect((await bulk.signHash()).status).toBe(202);
    upload.destroy();
    await untilStatus(tenant, 202);
  });

  it('frees the place of a client that hangs up while it waits', async () => {
    const tenant = await roomForOne();
    const hangUp = new AbortController();
    const body = { document: { hash: 'ab'.repeat(32) } };
    const waiting = tenant.call('POST', '/v1/signatures', body, {}, hangUp.signal);
    await vi.waitFor(
      async () => expect((await tenant.get('/v1/signatures')).body.data).toHaveLength(1),
      5000,
    );
    await untilStatus(tenant, 429);
    hangUp.abort();
    await expect(waiting).rejects.toThrow();
    await untilStatus(tenant, 202);
  });

  it('frees the place of a call that ended while Redis took no release', async () => {
    const tenant = await roomForOne();
    const redis = new Redis(stack.redis.url);
    onTestFinished(() => redis.disconnect());
    await redis.call('ACL', 'SETUSER', 'default', '-zrem');
    const answer = await tenant.signHash({}, ASYNC);
    const next = await tenant.signHash({}, ASYNC);
    await redis.call('ACL', 'SETUSER', 'default', '+zrem');
    expect([answer.status, next.status]).toEqual([202, 429]);
    await untilStatus(tenant, 202);
  });

  it("keeps a slow call's place, and frees that of a killed API", async () => {
    const [slow, orphaned, doomed] = await Promise.all([
      roomForOne(),
      roomForOne(),
      stack.startApi(),
    ]);
    const upload = await occupy(slow);
    const trickle = setInterval(() => upload.write(' '), 200);
    onTestFinished(() => clearInterval(trickle));
    await occupy(orphaned.at(doomed));
    await doomed.kill();
    await untilStatus(orphaned, 429);
    await untilStatus(orphaned, 202, 15_000);
    // Older than the one that has just expired.
    expect(violated(await slow.signHash())).toEqual(['sign-concurrent']);
  });
});

describe('a refusal', () => {
  it('comes before the body, and reaches a client that is still uploading', async () => {
    const tenant = await starter({ 'sign-key': 1 });
    await tenant.signHash({}, ASYNC);
    const [response] = await once(startUpload(tenant), 'response');
    expect(response.statusCode).toBe(429);
    expect((await tenant.post('/v1/signatures', Buffer.alloc(30 * 2 ** 20))).status).toBe(429);
  });

  it('makes no Postgres query', async () => {
    const database = new URL(stack.postgres.url);
    let messages = 0;
    const relay = createServer((socket) => {
      socket.on('data', () => messages++);
      pipeline(socket, connect(Number(database.port), database.hostname), socket, () => undefined);
    }).listen(0, database.hostname);
    await once(relay, 'listening');
    const { port } = relay.address() as AddressInfo;
    const api = await stack.startApi({
      DATABASE_URL: Object.assign(new URL(database), { port }).href,
    });
    onTestFinished(() => api.kill().then(() => void relay.close()));

    const tenant = (await starter({ 'read-key': 50 })).at(api);
    async function messagesFor(calls: number, status: number) {
      const [before, start] = [messages, performance.now()];
      for (let call = 0; call < calls; call++) {
        expect((await tenant.get('/v1/signatures')).status).toBe(status);
      }
      return { sent: messages - before, seconds: Math.ceil((performance.now() - start) / 1000) };
    }
    expect((await messagesFor(50, 200)).sent).toBeGreaterThanOrEqual(50);
    // What is left goes by the clock: the key is read again, and Postgres's health is checked.
    const { sent, seconds } = await messagesFor(1000, 429);
    expect(sent).toBeLessThanOrEqual(10 * seconds);
  });
});

describe('a flood of one call', () => {
  const floodOf = (client: ApiClient, count: number) =>
    Promise.all(Array.from({ length: count }, () => client.get('/v1/me')));

  async function flooded(limits: Record<string, number>) {
    const tenant = await starter(limits);
    await vi.waitFor(async () => {
      const ids = (await floodOf(tenant, 300)).map(({ body }) => body.requestId).filter(Boolean);
      expect(new Set(ids).size).toBeLessThan(ids.length);
    }, 30_000);
    return tenant;
  }

  it('shares its refusals, each whole and accounted for, and affects no other call', async () => {
    const tenant = await flooded({ 'read-key': 5 });
    const [answers, other] = await Promise.all([floodOf(tenant, 300), tenant.withNewKey()]);
    expect((await other.get('/v1/me')).status).toBe(200);

    const counts = new Map<string, number>();
    for (const answer of answers) {
      const id = answer.headers.get('x-request-id')!;
      expect([answer.status, violated(answer), answer.body.requestId]).toEqual([
        429,
        ['read-key'],
        id,
      ]);
      expect(Number(answer.headers.get('retry-after'))).toBeGreaterThan(0);
      expect(standing(answer)).toMatchObject({ limit: 5, remaining: 0 });
      counts.set(id, (counts.get(id) ?? 0) + 1);
    }
    await vi.waitFor(() => {
      const lines = stack.apis[0]!.logs().trim().split('\n');
      const logged = lines.map((line) => JSON.parse(line)).filter((it) => counts.has(it.requestId));
      expect(new Map(logged.map((it) => [it.requestId, 1 + (it.copies ?? 0)]))).toEqual(counts);
    });
  });

  it('answers in order on each connection, whatever the calls look like', async () => {
    const tenant = await flooded({ 'read-key': 5 });
    const call = (path: string, header = 'Accept: */*') =>
      `GET ${path} HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${tenant.secret}\r\n${header}\r\n\r\n`;
    const calls = [
      call('/v1/me'),
      call('/healthz'),
      call('/v1/me'),
      call('/v1/me', 'Connection: close'),
    ];
    const statuses = Array.from({ length: 300 }, async () => {
      const socket = connect(Number(new URL(tenant.url).port), '127.0.0.1');
      socket.write(calls.join(''));
      return (await text(socket)).match(/(?<=HTTP\/1.1 )\d+/g)!.join();
    });
    expect(new Set(await Promise.all(statuses))).toEqual(new Set(['429,200,429,429']));
  });

  it('still gets exactly the room that there is, whoever hangs up', async () => {
    const tenant = await flooded({ 'read-key': 5 });
    const leave = () => {
      const socket = connect(Number(new URL(tenant.url).port), '127.0.0.1').on('error', () => {});
      socket.end(
        `GET /v1/me HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${tenant.secret}\r\n\r\n`,
      );
      return new Promise((resolve) => socket.resume().on('close', resolve));
    };
    await Promise.all([floodOf(tenant, 250), ...Array.from({ length: 50 }, leave)]);
    // The latest refusal is too old to be copied, so these are left to wait for the gate.
    await Promise.all(Array.from({ length: 50 }, leave));

    await change(tenant, { limits: { 'read-key': 105 } });
    const passed = (await floodOf(tenant, 300)).filter(({ status }) => status === 200);
    expect(passed).toHaveLength(100);
  });
});

it('goes on reading and deleting keys without Redis, refuses the rest, and recovers', async () => {
  const tenant = await starter();
  const key = await tenant.withNewKey();
  await stack.redis.stop();
  const answers = [
    await tenant.get('/v1/me'),
    await tenant.delete(`/v1/api-keys/${key.apiKeyId}`),
    await tenant.signHash(),
    await tenant.post('/v1/api-keys', { name: 'Later' }),
  ];
  await stack.redis.start();
  expect(answers.map(({ status }) => status)).toEqual([200, 204, 503, 503]);
  for (const answer of answers) expect(limitHeaders(answer)).toEqual(['ratelimit-policy']);
  expect(answers[2]!.body.code).toBe(9010);
  expect(answers[2]!.headers.get('retry-after')).toBe('2');
  await vi.waitFor(async () => expect((await tenant.signHash({}, ASYNC)).status).toBe(202), 10_000);
});
