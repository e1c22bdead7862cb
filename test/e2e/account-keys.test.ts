import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { ApiClient, ASYNC, createTenant } from '../support/api-client.js';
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
