import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import {
  ApiClient,
  ASYNC,
  createTenant,
  newHash,
  operatorOf,
  type Tenant,
} from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { lockWaiters, whileLocked } from '../support/held-lock.js';
import { begin } from '../support/raw-request.js';
import { type Stack, startStack } from '../support/stack.js';

let stack: Stack;
beforeAll(async () => void (stack = await startStack({ workers: 0 })));
afterAll(() => stack.stop());

const statusOf = async (client: ApiClient) => (await client.get('/v1/me')).status;
const becomes = (client: ApiClient, status: number) =>
  vi.waitFor(async () => expect(await statusOf(client)).toBe(status), 2000);

/** A way to Postgres that notes the hash in each statement that looks a secret up. */
async function countingProxy() {
  const target = new URL(stack.postgres.url);
  const proxy = { lookups: [] as string[], url: '' };
  const server = createServer((client) => {
    const postgres = connect(Number(target.port), target.hostname);
    client.on('data', (bytes: Buffer) => {
      proxy.lookups.push(...(bytes.toString('latin1').match(/[0-9a-f]{64}/g) ?? []));
    });
    client.on('error', () => postgres.destroy());
    postgres.on('error', () => client.destroy());
    client.pipe(postgres).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const { port } = server.address() as AddressInfo;
  proxy.url = Object.assign(new URL(target), { port }).href;
  return proxy;
}

describe('an API key', () => {
  it('shows its secret once, and a hint afterwards', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const { secret, ...key } = await tenant.create('/v1/api-keys', { name: 'Billing' });
    expect(key).toMatchObject({ role: 'integration', secretHint: secret.slice(-4) });
    expect((await tenant.get(`/v1/api-keys/${key.id}`)).body).toEqual(key);
    expect((await tenant.get('/v1/api-keys?limit=1')).body.data).toEqual([key]);
  });

  it('of another workspace is reached through QGW-Workspace alone', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const { id, apiKey } = await tenant.create('/v1/workspaces', { name: 'Second' });
    const path = `/v1/api-keys/${apiKey.id}`;
    expect((await tenant.get(path)).status).toBe(404);
    expect((await tenant.post(`${path}/regenerate`)).status).toBe(404);
    expect((await tenant.delete(`${path}?cancelWaiting=true`)).status).toBe(404);
    expect((await tenant.delete(path, { 'QGW-Workspace': id })).status).toBe(204);
  });

  it('keeps each old secret for 24 hours, on one count, until they are expired', async () => {
    const limits = { 'key-regenerate-key': 2 };
    const tenant = await createTenant(stack, { tier: 'free', limits, credential: null });
    const first = await tenant.withNewKey();
    const path = `/v1/api-keys/${first.apiKeyId}`;
    const regenerate = async () =>
      new ApiClient(tenant.url, (await tenant.post(`${path}/regenerate`)).body.secret);
    const secrets = [first, await regenerate(), await regenerate()];

    const left = [];
    for (const each of secrets) {
      left.push((await each.get('/v1/me')).headers.get('RateLimit-Remaining'));
    }
    expect(left).toEqual(['199', '198', '197']);
    const until = Date.parse((await tenant.get(path)).body.oldSecretExpiresAt);
    expect((until - Date.now()) / 3600_000).toBeCloseTo(24, 1);

    expect((await tenant.post(`${path}/expire`)).body.oldSecretExpiresAt).toBeNull();
    expect(await Promise.all(secrets.map(statusOf))).toEqual([401, 401, 200]);
  });

  it('refuses an old secret once its 24 hours are over', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const { body } = await tenant.post(`/v1/api-keys/${tenant.apiKeyId}/regenerate`);
    expect(await statusOf(tenant)).toBe(200);
    await stack.sql(
      `UPDATE api_key_secrets SET expires_at = expires_at - interval '24 hours'
       WHERE api_key_id = $1`,
      [tenant.apiKeyId],
    );
    await becomes(tenant, 401);
    expect(await statusOf(new ApiClient(tenant.url, body.secret))).toBe(200);
  });

  it('is deleted past any rate limit, and its waiting signatures are cancelled if asked', async () => {
    const tenant = await createTenant(stack, { limits: { 'write-key': 2 } });
    const leaked = await tenant.withNewKey();
    const waiting = [await leaked.signHash({}, ASYNC), await tenant.signHash({}, ASYNC)];
    const outcomes = () =>
      Promise.all(
        waiting.map(async ({ body: { id } }) => {
          const { body } = await tenant.get(`/v1/signatures/${id}`);
          return body.error?.name ?? body.status;
        }),
      );
    const path = `/v1/api-keys/${leaked.apiKeyId}`;
    expect((await tenant.patch(path, { name: 'Leaked' })).status).toBe(429);

    expect((await tenant.delete(path)).status).toBe(204);
    expect(await statusOf(leaked)).toBe(401);
    expect((await tenant.delete(path)).status).toBe(404);
    expect(await outcomes()).toEqual(['WAIT_SIGN', 'WAIT_SIGN']);
    expect((await tenant.delete(`${path}?cancelWaiting=true`)).status).toBe(204);
    expect(await outcomes()).toEqual(['CANCELLED', 'WAIT_SIGN']);
  });
});

const suspend = ({ organizationId }: Tenant) =>
  operatorOf(stack).patch(`/admin/v1/organizations/${organizationId}`, { suspended: true });
const waitersReach = (count: number) =>
  vi.waitFor(async () => expect(await lockWaiters(stack)).toBe(count), 5000);

describe('a request whose body comes late', () => {
  /** Answers, once the head has been accepted, the function that sends the body. */
  async function hold(client: ApiClient, line: string, json: object, headers = {}) {
    const body = JSON.stringify(json);
    const head = { ...headers, 'Content-Length': body.length, Expect: '100-continue' };
    const { send, next, socket } = begin(client, head, line);
    expect(await next()).toContain('100 Continue');
    return async () => {
      await send(body);
      const answer = await next().finally(() => socket.destroy());
      return Number(answer.split(' ')[1]);
    };
  }

  const revocations: Record<string, (tenant: Tenant, path: string) => Promise<unknown>> = {
    expired: async (tenant, path) => {
      await tenant.post(`${path}/regenerate`);
      await tenant.post(`${path}/expire`);
    },
    deleted: (tenant, path) => tenant.delete(path),
    demoted: (tenant, path) => tenant.patch(path, { role: 'integration' }),
    suspended: suspend,
  };

  it.each([
    ['expired', [401, 401, 401]],
    ['deleted', [401, 401, 401]],
    ['demoted', [403, 403, 202]],
    ['suspended', [403, 403, 403]],
  ])('is judged by its key as it is then: %s', async (how, statuses) => {
    const tenant = await createTenant(stack);
    const leaked = await tenant.withNewKey({ role: 'admin' });
    const held = [
      await hold(leaked, 'POST /v1/api-keys', { name: 'Heir', role: 'admin' }),
      await hold(leaked, `PUT /v1/credentials/${tenant.credential.id}`, { kind: 'sandbox' }),
      await hold(leaked, 'POST /v1/signatures', { document: { hash: newHash() } }, ASYNC),
    ];
    await revocations[how]!(tenant, `/v1/api-keys/${leaked.apiKeyId}`);
    expect(await Promise.all(held.map((finish) => finish()))).toEqual(statuses);
  });

  it('is a 404 if its workspace has gone, also while it is being stored', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const { id } = await tenant.create('/v1/workspaces', { name: 'Doomed' });
    const there = { 'QGW-Workspace': id };
    const finish = await hold(tenant, 'POST /v1/templates', { name: 'Late' }, there);
    const { storing } = await whileLocked(stack, 'LOCK blobs', async () => {
      const storing = tenant.post('/v1/documents', { content: 'AAAA' }, there);
      await waitersReach(1);
      await tenant.delete(`/v1/workspaces/${id}`);
      await stack.sql('DELETE FROM api_keys WHERE workspace_id = $1', [id]);
      await stack.sql('DELETE FROM workspaces WHERE id = $1', [id]);
      return { storing };
    });
    expect([await finish(), (await storing).status]).toEqual([404, 404]);
  });
});

describe('the deletion of a key', () => {
  const organizationLock = ({ organizationId }: Tenant) =>
    `SELECT FROM organizations WHERE id = '${organizationId}' FOR NO KEY UPDATE`;

  it('by `quillgate admin keys revoke --cancel-waiting` cancels its signatures', async () => {
    const tenant = await createTenant(stack);
    const leaked = await tenant.withNewKey();
    const { body } = await leaked.signHash({}, ASYNC);
    const { code, output } = await runCommand(
      ['admin', 'keys', 'revoke', tenant.organizationId, leaked.apiKeyId, '--cancel-waiting'],
      { QGW_URL: tenant.url, QGW_ADMIN_TOKEN: stack.adminToken },
    );
    expect(code, output).toBe(0);
    expect((await tenant.get(`/v1/signatures/${body.id}`)).body.error.name).toBe('CANCELLED');
  });

  it('answers an unknown id without a lock, and without reading a body', async () => {
    const tenant = await createTenant(stack, { credential: null });
    await whileLocked(stack, organizationLock(tenant), async () => {
      const { next, socket } = begin(tenant, { 'Content-Length': 9 }, 'DELETE /v1/api-keys/key_0');
      expect(await next()).toContain('HTTP/1.1 404');
      socket.destroy();
    });
  });

  it('is bounded in what one key has open, which leaves room for another key', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const leaked = await tenant.withNewKey({ role: 'admin' });
    const answers = await whileLocked(stack, 'LOCK api_keys IN SHARE MODE', async () => {
      const deletion = tenant.delete(`/v1/api-keys/${leaked.apiKeyId}`);
      await waitersReach(1);
      const flood = Array.from({ length: 65 }, () => leaked.delete('/v1/api-keys/key_0'));
      expect((await Promise.race(flood)).status).toBe(503);
      return [deletion, tenant.delete('/v1/api-keys/key_0'), ...flood];
    });
    const statuses = (await Promise.all(answers)).map(({ status }) => status);
    expect(statuses).toEqual(expect.arrayContaining([204, 404]));
    expect(statuses.filter((status) => status === 503)).toHaveLength(1);
  });

  it('ends its change of a webhook that waits', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const leaked = await tenant.withNewKey();
    const lock = `SELECT FROM workspaces WHERE id = '${tenant.workspaceId}' FOR NO KEY UPDATE`;
    const { waiting } = await whileLocked(stack, lock, async () => {
      const waiting = leaked.post('/v1/webhooks', { url: 'https://hooks.example.com/' });
      await waitersReach(1);
      await tenant.delete(`/v1/api-keys/${leaked.apiKeyId}`);
      return { waiting };
    });
    expect((await waiting).status).toBe(401);
  });

  it("and a suspension pass the organization's waiting changes, and end them", async () => {
    const tenant = await createTenant(stack, { credential: null });
    const leaked = await tenant.withNewKey();
    const lock = `SELECT FROM workspaces WHERE id = '${tenant.workspaceId}' FOR NO KEY UPDATE`;
    const waiting = await whileLocked(stack, lock, async () => {
      const changes = [leaked, tenant].map((key) => key.post('/v1/templates', { name: 'Late' }));
      await waitersReach(1);
      expect((await tenant.delete(`/v1/api-keys/${leaked.apiKeyId}`)).status).toBe(204);
      expect((await suspend(tenant)).status).toBe(200);
      return changes;
    });
    expect((await Promise.all(waiting)).map(({ status }) => status)).toEqual([401, 403]);
  });
});

it('does not count a regeneration that a known outage of Postgres refuses', async () => {
  const tenant = await createTenant(stack, { credential: null });
  const regenerate = () => tenant.post(`/v1/api-keys/${tenant.apiKeyId}/regenerate`);
  const readinessBecomes = (status: number) =>
    vi.waitFor(async () => expect((await tenant.get('/readyz')).status).toBe(status), 5000);
  const name = new URL(stack.postgres.url).pathname.slice(1);
  const outside = new pg.Client(await stack.createDatabase());
  await outside.connect();

  // The probe alone fails, so the key can be authenticated for as long as the test takes.
  await outside.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  try {
    await outside.query(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1 AND query ~ 'SELECT WHERE false|waitsForClient'`,
      [name],
    );
    await readinessBecomes(503);
    const { status, headers } = await regenerate();
    expect([status, headers.get('RateLimit-Policy')]).toEqual([503, expect.any(String)]);
  } finally {
    await outside.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);
    await outside.end();
  }
  await readinessBecomes(200);
  expect((await regenerate()).status).toBe(200);
});

describe('another API process', () => {
  let api: { url: string };
  let proxy: { lookups: string[]; url: string };
  beforeAll(async () => {
    proxy = await countingProxy();
    api = await stack.startApi({ DATABASE_URL: proxy.url });
  });

  it('follows a change of a key within 2 seconds', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const key = await tenant.withNewKey({ expiresSecondsDefault: 60 });
    expect(await statusOf(key.at(api))).toBe(200);
    const change = { priority: 'bulk', asyncDefault: true, expiresSecondsDefault: null };
    await tenant.patch(`/v1/api-keys/${key.apiKeyId}`, change);
    await vi.waitFor(async () => {
      expect((await key.at(api).get('/v1/me')).body.apiKey).toMatchObject(change);
    }, 2000);
  });

  it('lets a deleted key issue no successor while it is still cached', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const leaked = await tenant.withNewKey({ role: 'admin' });
    expect(await statusOf(leaked.at(api))).toBe(200);
    await tenant.delete(`/v1/api-keys/${leaked.apiKeyId}`);
    expect((await leaked.at(api).post('/v1/api-keys', { name: 'Heir' })).status).toBe(401);
  });

  it('refuses made-up and deleted keys without Postgres, and serves good ones among them', async () => {
    const tenant = await createTenant(stack, { credential: null });
    const deleted = await tenant.withNewKey();
    await tenant.delete(`/v1/api-keys/${deleted.apiKeyId}`);
    const madeUp = () => `qgw_${randomBytes(28).toString('hex')}`;
    expect(madeUp()).toHaveLength(tenant.secret!.length);

    proxy.lookups = [];
    const start = Date.now();
    for (let round = 0; round < 100; round++) {
      const callers = [new ApiClient(api.url, madeUp()), deleted.at(api), tenant.at(api)];
      expect(await Promise.all(callers.map(statusOf))).toEqual([401, 401, 200]);
    }
    const hashOf = ({ secret }: ApiClient) => createHash('sha256').update(secret!).digest('hex');
    const refused = proxy.lookups.filter((hash) => hash !== hashOf(tenant));
    expect(refused).toEqual([hashOf(deleted)]);
    const seconds = Math.ceil((Date.now() - start) / 1000);
    expect(proxy.lookups.length - refused.length).toBeLessThanOrEqual(seconds);
  });
});
