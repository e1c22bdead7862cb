import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  type Answer,
  type ApiClient,
  ASYNC,
  createTenant,
  newHash,
  operatorOf,
  type Tenant,
} from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { expireNow } from '../support/expire-now.js';
import { whileLocked } from '../support/held-lock.js';
import { withScaledImage } from '../support/pades-signer.js';
import { samplePng } from '../support/sample-images.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { createRequest } from '../support/signing-request-rig.js';
import { type Stack, startStack } from '../support/stack.js';

const PATIENCE = { timeout: 20_000 };
const MIGRATION = new URL('../../prisma/migrations/0018_storage_counts/', import.meta.url);
const pdf = samplePdf({ size: 20_000 });
const content = pdf.toString('base64');
const image = samplePng();
const appearance = { x: 10, y: 10, width: 100, height: 50, image: image.toString('base64') };

let stack: Stack;
beforeAll(async () => void (stack = await startStack({ apis: 2 })));
afterAll(() => stack?.stop());

const withQuota = (bytes: number) => createTenant(stack, { limits: { 'storage-bytes': bytes } });
const used = async (client: ApiClient) => (await client.get('/v1/me')).body.storageBytes as number;
const pathOf = (tenant: Tenant) => `/admin/v1/organizations/${tenant.organizationId}`;
const signer = (verb: string) => operatorOf(stack).post(`/admin/v1/signers/software/${verb}`);
const upload = (client: ApiClient, size: number) =>
  client.post('/v1/documents', { content: randomBytes(size).toString('base64') });

function expectFull({ status, body, headers }: Answer, quota = 'storage-bytes') {
  expect([status, body.code, body.details?.quota], body.message).toEqual([403, 9014, quota]);
  expect(headers.get('qgw-should-retry')).not.toBe('true');
}

it("shows the tier's quota and the use, and takes an override past 32 bits", async () => {
  const tenant = await createTenant(stack, { tier: 'free' });
  await upload(tenant, 1234);
  expect((await tenant.get('/v1/me')).body).toMatchObject({
    limits: { 'storage-bytes': 2 ** 30 },
    storageBytes: 1234,
  });
  const limits = { 'storage-bytes': 2 ** 50 };
  expect((await operatorOf(stack).patch(pathOf(tenant), { limits })).body).toMatchObject({
    effectiveLimits: limits,
    storageBytes: 1234,
  });
  expect((await upload(tenant, 1)).status).toBe(201);
  expect((await tenant.sign()).status).toBe(200);
});

it('counts shared content once, and gives every byte back', async () => {
  const tenant = await createTenant(stack);
  const { id } = await tenant.create('/v1/documents', { content });
  await signer('pause');
  const documents = [{ id }, { id }];
  const batch = (await tenant.post('/v1/signature-batches', { documents, appearance })).body;
  const scaled = await withScaledImage({ ...appearance, image });
  expect(await used(tenant)).toBe(pdf.length + scaled.image!.length);
  await signer('resume');
  const [first, second] = [
    await tenant.ended(batch.signatureIds[0]),
    await tenant.ended(batch.signatureIds[1]),
  ];
  expect(await used(tenant)).toBe(first.result.size + second.result.size - pdf.length);

  await tenant.delete(`/v1/documents/${id}`);
  await tenant.delete(`/v1/signatures/${first.id}`);
  expect(await used(tenant)).toBe(second.result.size);
  await tenant.patch(`/v1/signatures/${second.id}`, { metadata: { a: 'b' } });
  expect(await used(tenant)).toBe(second.result.size + '{"a": "b"}'.length);
  await tenant.delete(`/v1/signatures/${second.id}`);
  expect(await used(tenant)).toBe(0);

  const verification = (await tenant.post('/v1/verifications', { document: { content } })).body;
  expect(await used(tenant)).toBeGreaterThan(0);
  await tenant.delete(`/v1/verifications/${verification.id}`);
  expect(await used(tenant)).toBe(0);
});

it.each<[string, object, number]>([
  ['documents', { content }, 201],
  ['signatures', { document: { content } }, 200],
  ['signature-batches', { documents: [{ content }, { content }] }, 202],
  ['verifications', { document: { content } }, 200],
])('refuses %s when full, creates nothing, and leaves the key unused', async (kind, body, ok) => {
  const tenant = await withQuota(50_000);
  const filler = (await upload(tenant, 50_000)).body;
  const post = () => tenant.post(`/v1/${kind}`, body, { 'Idempotency-Key': 'one' });
  expectFull(await post());
  expect(await used(tenant)).toBe(50_000);
  await tenant.delete(`/v1/documents/${filler.id}`);
  expect((await tenant.get(`/v1/${kind}`)).body.data).toEqual([]);
  const again = await post();
  expect([again.status, again.headers.get('idempotent-replayed')]).toEqual([ok, null]);
});

it('finishes what it accepted past the quota, and then only repeats and shrinks', async () => {
  const tenant = await withQuota(pdf.length + 100);
  const request = { document: { content, reference: 'a' }, metadata: { a: 'long' } };
  const { id } = (await tenant.post('/v1/signatures', request)).body;
  expect((await tenant.ended(id)).status).toBe('DONE');
  const full = await used(tenant);
  expect(full).toBeGreaterThan(pdf.length + 100);

  expectFull(await tenant.signHash());
  expectFull(await tenant.patch(`/v1/signatures/${id}`, { metadata: { a: 'longer' } }));
  expect((await tenant.post('/v1/signatures', request)).body.id).toBe(id);
  expect((await tenant.patch(`/v1/signatures/${id}`, { metadata: { a: '' } })).status).toBe(200);
  expect(await used(tenant)).toBe(full - 'long'.length);
});

it('takes exactly what fits, from two processes at once', async () => {
  const tenant = await withQuota(7 * pdf.length);
  await signer('pause');
  const answers = await Promise.all(
    Array.from({ length: 48 }, (_, index) => {
      const client = tenant.at(stack.apis[index % 2]!);
      const priority = index % 3 === 1 ? 'bulk' : 'interactive';
      return index % 3 === 0 ? upload(client, pdf.length) : client.sign(pdf, { priority }, ASYNC);
    }),
  );
  const stored = await used(tenant);
  await signer('resume');
  const refused = answers.filter(({ status }) => status >= 400);
  for (const answer of refused) expectFull(answer);
  expect([refused.length, stored]).toEqual([41, 7 * pdf.length]);
});

it('counts without waiting for a transaction that holds the count', async () => {
  const tenant = await createTenant(stack);
  await upload(tenant, 10);
  const lock = `SELECT FROM storage_counts WHERE organization_id = '${tenant.organizationId}' FOR UPDATE`;
  await whileLocked(stack, lock, async () => {
    const { result } = (await tenant.sign(pdf)).body;
    expect(await used(tenant)).toBe(10 + result.size);
  });
});

it("changes metadata without the organization's lock, which a retry takes after the row's", async () => {
  const tenant = await createTenant(stack);
  const path = `/v1/signatures/${(await tenant.signHash()).body.id}`;
  await whileLocked(stack, `SELECT lock_organization('${tenant.organizationId}')`, async () => {
    expect((await tenant.patch(path, { metadata: { a: 'b' } })).status).toBe(200);
  });
});

it('gives the room back by retention, and when a workspace is deleted', async () => {
  const tenant = await createTenant(stack);
  const workspace = await tenant.create('/v1/workspaces', { name: 'Other' });
  const there = { 'QGW-Workspace': workspace.id };
  await tenant.post('/v1/credentials', { kind: 'sandbox', keyType: 'ec' }, there);
  const fill = async (headers: Record<string, string>) => {
    await tenant.post('/v1/documents', { content }, headers);
    await tenant.post('/v1/verifications', { document: { content } }, headers);
    expect((await tenant.sign(pdf, { metadata: { a: 'b' } }, headers)).status).toBe(200);
  };
  await fill({});
  const own = await used(tenant);
  await fill(there);
  expect(await used(tenant)).toBeGreaterThan(own + 2 * pdf.length);

  await tenant.delete(`/v1/workspaces/${workspace.id}`);
  await expect.poll(() => used(tenant), PATIENCE).toBe(own);
  await stack.sql(
    `WITH d AS (UPDATE documents SET created_at = '2000-01-01' WHERE workspace_id = $1),
       v AS (UPDATE verifications SET created_at = '2000-01-01' WHERE workspace_id = $1)
     UPDATE signatures SET completed_at = '2000-01-01' WHERE workspace_id = $1`,
    [tenant.workspaceId],
  );
  await expect.poll(() => used(tenant), PATIENCE).toBe(0);
});

it.each<[string, object]>([
  ['workspaces', { name: 'a' }],
  ['api-keys', { name: 'a' }],
  ['credentials', { kind: 'sandbox', keyType: 'ec' }],
  ['templates', { name: 'a' }],
])('holds an organization to its quota of %s', async (quota, body) => {
  const tenant = await createTenant(stack, { limits: { [quota]: 2 } });
  const path = `/v1/${quota}`;
  if (quota === 'templates') await tenant.create(path, body);
  const last = await tenant.create(path, body);
  expectFull(await tenant.post(path, body), quota);
  await tenant.delete(`${path}/${last.id}`);
  await tenant.create(path, body);
});

it('adds a credential once for an Idempotency-Key, which a refusal leaves unused', async () => {
  const tenant = await createTenant(stack, { limits: { credentials: 1 } });
  const add = (fields = {}) =>
    tenant.post(
      '/v1/credentials',
      { kind: 'sandbox', keyType: 'ec', ...fields },
      { 'Idempotency-Key': 'one' },
    );
  expectFull(await add(), 'credentials');
  await tenant.delete(`/v1/credentials/${tenant.credential.id}`);
  const [first, again] = [await add(), await add()];
  expect([again.status, again.headers.get('idempotent-replayed')]).toEqual([201, 'true']);
  expect(again.body).toEqual(first.body);
  expect((await add({ otp: true })).body.code).toBe(9008);
});

const thisMonth = async (client: ApiClient) =>
  (await client.get('/v1/me')).body.signaturesThisMonth;
const hashes = (length: number) => Array.from({ length }, () => ({ hash: newHash() }));

it('accepts exactly signatures-month, over two processes and both lanes', async () => {
  const tenant = await createTenant(stack, {
    tier: 'platform',
    limits: { 'signatures-month': 25 },
  });
  const answers = await Promise.all(
    hashes(60).map((document, index) =>
      tenant
        .at(stack.apis[index % 2]!)
        .post('/v1/signatures', { document, priority: index % 3 ? 'interactive' : 'bulk' }, ASYNC),
    ),
  );
  const refused = answers.filter(({ status }) => status !== 202);
  expect(refused).toHaveLength(35);
  for (const answer of refused) expectFull(answer, 'signatures-month');
  expect(await thisMonth(tenant)).toBe(25);
  await expect(createRequest(tenant)).rejects.toThrow('signatures-month');
  expect((await tenant.get('/v1/signing-requests')).body.data).toEqual([]);
});

it("gives a failed signature's place back, in its own month, and counts a repeat once", async () => {
  const tenant = await createTenant(stack, { limits: { 'signatures-month': 3 } });
  const batch = (length: number) =>
    tenant.post('/v1/signature-batches', { documents: hashes(length) }, { 'Idempotency-Key': 'k' });
  const document = { hash: newHash(), reference: 'a' };
  await signer('pause');
  const first = (await tenant.post('/v1/signatures', { document })).body;
  expectFull(await batch(3), 'signatures-month');
  const [second] = (await batch(2)).body.signatureIds;
  expect((await tenant.post('/v1/signatures', { document })).body.id).toBe(first.id);
  await tenant.post(`/v1/signatures/${second}/cancel`);
  expect(await thisMonth(tenant)).toBe(2);

  await stack.sql(
    `WITH counts AS (UPDATE month_counts SET month = month - interval '1 month' WHERE organization_id = $1)
     UPDATE signatures SET created_at = created_at - interval '1 month' WHERE organization_id = $1`,
    [tenant.organizationId],
  );
  await tenant.post(`/v1/signatures/${first.id}/cancel`);
  expect(await thisMonth(tenant)).toBe(0);
  await signer('resume');
  const { id } = (await tenant.sign()).body;
  await tenant.delete(`/v1/signatures/${id}`);
  expect(await thisMonth(tenant)).toBe(1);
});

it('counts no rejected code, and holds codes and retries to signatures-month', async () => {
  const tenant = await createTenant(stack, {
    limits: { 'signatures-month': 1 },
    credential: { kind: 'sandbox', keyType: 'ec', otp: true },
  });
  const code = async () => (await tenant.post(`/v1/credentials/${tenant.credential.id}/otp`)).body;
  const plain = await tenant.create('/v1/credentials', { kind: 'sandbox', keyType: 'ec' });
  await signer('pause');
  const { id } = (await tenant.signHash({ credentialId: plain.id })).body;
  await expireNow(stack, [id]);
  await signer('resume');
  expect((await tenant.signHash({ certificateOtp: 'wrong' })).body.code).toBe(9006);
  expect(await thisMonth(tenant)).toBe(0);

  expect((await tenant.signHash({ certificateOtp: (await code()).otp })).status).toBe(200);
  expectFull(await tenant.signHash({ certificateOtp: (await code()).otp }), 'signatures-month');
  expectFull(await tenant.post(`/v1/signatures/${id}/retry`), 'signatures-month');
  const signers = async () => (await operatorOf(stack).get('/admin/v1/signers')).body.data;
  await expect.poll(signers).toMatchObject([{ slotsInUse: 0 }]);
  await operatorOf(stack).patch(pathOf(tenant), { limits: { 'signatures-month': 2 } });
  const retry = async () => (await tenant.post(`/v1/signatures/${id}/retry`)).status;
  await expect.poll(retry, PATIENCE).toBe(200);
  expect(await thisMonth(tenant)).toBe(2);
});

it("reports usage for billing as JSON and CSV, and keeps a deleted organization's", async () => {
  const name = '=1+1, "Ltd"';
  const [tenant, idle] = [await createTenant(stack), await createTenant(stack)];
  await operatorOf(stack).patch(pathOf(tenant), { name });
  await tenant.ended((await tenant.sign()).body.id);
  await tenant.post('/v1/verifications', { document: { content } });
  await createRequest(tenant);
  await createRequest(tenant, { draft: true });
  const { organizationId } = tenant;
  const rowOf = async (id: string, query = '') =>
    (await operatorOf(stack).get(`/admin/v1/usage${query}`)).body.data.find(
      (row: any) => row.organizationId === id,
    );
  const counts = { signatures: 1, verifications: 1, signingRequests: 1 };
  const row = { organizationId, name, tier: expect.any(String), ...counts };
  expect(await rowOf(organizationId)).toEqual({ ...row, storageBytes: await used(tenant) });
  expect((await tenant.get('/v1/usage')).body).toMatchObject(counts);
  expect(await rowOf(idle.organizationId)).toMatchObject({ signatures: 0 });
  const { responses } = (await tenant.get('/openapi.json')).body.paths['/admin/v1/usage'].get;
  expect(Object.keys(responses[200].content)).toEqual(['application/json', 'text/csv']);
  expect(await rowOf(organizationId, '?from=2020-01-01&to=2020-01-31')).toMatchObject({
    signatures: 0,
  });

  for (const each of [tenant, idle]) await operatorOf(stack).delete(pathOf(each));
  const left = () => stack.sql('SELECT FROM organizations WHERE deleted_at IS NOT NULL');
  await expect.poll(left, PATIENCE).toEqual([]);
  expect(await rowOf(organizationId)).toEqual({ ...row, storageBytes: 0 });
  expect(await rowOf(idle.organizationId)).toBeUndefined();

  const env = { QGW_URL: stack.apis[0]!.url, QGW_ADMIN_TOKEN: stack.adminToken };
  const { output } = await runCommand(
    ['admin', 'usage', '--csv', '--from', new Date().toISOString().slice(0, 10)],
    env,
  );
  expect(output).toMatch(
    /^organizationId,name,tier,signatures,verifications,signingRequests,storageBytes\n/,
  );
  expect(output).toMatch(new RegExp(`^${organizationId},"'=1\\+1, ""Ltd""",\\w+,1,1,1,0$`, 'm'));
});

it('has the migration count what is stored as the service does', async () => {
  const tenant = await createTenant(stack);
  await tenant.post('/v1/verifications', { document: { content } });
  await signer('pause');
  await tenant.sign(pdf, { appearance, metadata: { town: 'Zürich' } }, ASYNC);
  await Promise.all([...stack.apis, ...stack.workers].map((each) => each.kill()));
  const state = () =>
    stack.sql(
      `SELECT organization_id AS id, sum(bytes)::text FROM storage_counts
       GROUP BY 1 HAVING sum(bytes) <> 0
       UNION ALL SELECT id, organization_id FROM blobs ORDER BY 1`,
    );
  const counted = await state();
  expect(counted.length).toBeGreaterThan(2);
  await stack.sql('DROP TABLE storage_counts; ALTER TABLE blobs DROP organization_id');
  // Later migrations renamed these columns.
  const migration = readFileSync(new URL('migration.sql', MIGRATION), 'utf8');
  await stack.sql(
    migration.replaceAll('sealed_report', 'encrypted_report').replaceAll('object_size', 'size'),
  );
  expect(await state()).toEqual(counted);
});
