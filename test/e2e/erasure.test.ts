import { afterAll, beforeAll, expect, it } from 'vitest';
import { ASYNC, createTenant, newHash, operatorOf, type Tenant } from '../support/api-client.js';
import { expireNow } from '../support/expire-now.js';
import { registeredTables } from '../support/registered-tables.js';
import { samplePng } from '../support/sample-images.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { createRequest, linkOf } from '../support/signing-request-rig.js';
import { type Stack, startStack } from '../support/stack.js';
import { ALLOW_RECEIVER, type Receiver, startReceiver } from '../support/webhook-receiver.js';

const PATIENCE = { timeout: 30_000 };
const registered = registeredTables();
const tenantTables = registered.filter(
  ([, table]) => !('notTenantData' in table || 'keptForBilling' in table),
);
const KEPT_COUNTS = ['usage_counts', 'verification_counts', 'signing_request_counts'];
const content = samplePdf().toString('base64');
const appearance = { x: 10, y: 10, width: 100, height: 50, image: samplePng().toString('base64') };

let stack: Stack;
let receiver: Receiver;
beforeAll(async () => {
  receiver = await startReceiver();
  // The receiver is no timestamp authority, so a signature at level T keeps waiting for one.
  stack = await startStack({ workers: 2, env: { ...ALLOW_RECEIVER, QGW_TSA_URL: receiver.url } });
});
afterAll(async () => {
  await stack?.stop();
  receiver?.close();
});

const signer = (verb: string) => operatorOf(stack).post(`/admin/v1/signers/software/${verb}`);

async function sumOf(table: string, expression: string) {
  const [{ sum }] = await stack.sql(`SELECT coalesce(sum(${expression}), 0) AS sum FROM ${table}`);
  return Number(sum);
}

async function tenantTablesWithRows() {
  const counts = await Promise.all(tenantTables.map(([name]) => sumOf(name, '1')));
  return tenantTables.filter((_, at) => counts[at]! > 0).map(([name]) => name);
}

/** What the registered tables hold, and what the running count says that they hold. */
async function storageBytes() {
  let stored = 0;
  for (const [name, table] of registered) {
    if ('storageBytes' in table) stored += await sumOf(name, table.storageBytes!);
  }
  return { stored, counted: await sumOf('storage_counts', 'bytes') };
}

/** Leaves the signer paused. A new table of tenant data needs a row from here. */
async function storeOneOfEverything(tenant: Tenant) {
  const accept = async (path: string, body: object) => {
    const answer = await tenant.post(path, body, ASYNC);
    expect(answer.status, answer.body.message).toBeLessThan(300);
    return answer.body;
  };
  const callback = { url: receiver.url };
  await accept('/v1/webhooks', { url: receiver.url, events: ['signature.completed'] });
  await accept('/v1/templates', { name: 'Invoices' });
  const document = { id: (await accept('/v1/documents', { content })).id };
  await tenant.ended((await accept('/v1/signatures', { document, metadata: { a: 'b' } })).id);
  await tenant.post('/v1/verifications', { document });
  await linkOf(tenant, await createRequest(tenant, { documents: [document, { content }] }));
  await accept('/v1/signing-request-templates', {
    documents: [document, { content }],
    roles: [{ name: 'Tenant' }],
  });
  await tenant.patch('/v1/settings', { branding: { name: 'Acme' } });
  await accept('/v1/signatures', { document, level: 'T' });
  await expect.poll(() => sumOf('signed_values', '1'), PATIENCE).toBe(1);

  await signer('pause');
  await expireNow(stack, [(await accept('/v1/signatures', { document, appearance })).id]);
  const referenced = { hash: newHash(), reference: 'a' };
  await accept('/v1/signature-batches', { documents: [referenced] });
  await accept('/v1/signature-batches', { documents: [referenced, document], callback });

  await stack.sql(
    `WITH member AS (
       INSERT INTO members (id, organization_id, email, name, role)
       VALUES ('member', $1, 'owner@example.com', 'Owner', 'owner')
     ), link AS (
       INSERT INTO links (id, hash, organization_id, kind, email, role, expires_at)
       VALUES ('link', 'link', $1, 'invitation', 'new@example.com', 'member', 'infinity')
     ), sso AS (
       INSERT INTO sso_settings VALUES ($1, '', '', '', '', '{}', 'member', false, false)
     ), identity AS (
       INSERT INTO sso_identities VALUES ($1, '', '', '', '', 'member')
     ), removed AS (
       INSERT INTO removed_members VALUES ($1, 'gone@example.com')
     ), oauth AS (
       INSERT INTO oauth_grants (id, organization_id, kept_until) VALUES ($1, $1, 'infinity')
     ), mail AS (
       INSERT INTO mails (id, organization_id, mailbox, status, on_demand, created_at)
       VALUES ('mail', $1, 'mailbox', 'sent', false, now())
     ), mail_count AS (
       INSERT INTO mail_counts VALUES ($1, '', 1, 'infinity')
     ), turn AS (
       INSERT INTO work_turns (organization_id, kind) VALUES ($1, 'never granted')
     )
     INSERT INTO sessions (hash, member_id, expires_at) VALUES ('session', 'member', 'infinity')`,
    [tenant.organizationId],
  );
}

it('has every table of the schema registered once, as tenant data or as not', async () => {
  const tables = await stack.sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
  expect(registered.map(([name]) => name).sort()).toEqual(
    tables.map(({ tablename }) => tablename).sort(),
  );
  const tenantNames = tenantTables.map(([name]) => name);
  const namingTenants = await stack.sql(
    `SELECT table_name FROM information_schema.columns
     WHERE table_schema = 'public' AND column_name IN ('workspace_id', 'organization_id')`,
  );
  for (const { table_name } of namingTenants)
    expect([...tenantNames, ...KEPT_COUNTS]).toContain(table_name);
  for (const [, table] of registered) {
    if ('goesWith' in table) expect(tenantNames).toContain(table.goesWith);
  }
});

it('leaves no row of a deleted organization that had one of everything', async () => {
  const tenant = await createTenant(stack);
  await storeOneOfEverything(tenant);
  await expect.poll(tenantTablesWithRows, PATIENCE).toEqual(tenantTables.map(([name]) => name));
  const { stored, counted } = await storageBytes();
  expect(counted).toBe(stored);

  await operatorOf(stack).delete(`/admin/v1/organizations/${tenant.organizationId}`);
  await expect.poll(tenantTablesWithRows, PATIENCE).toEqual([]);
  await signer('resume');
});

it('erases a small workspace before a large one that was deleted first, and frees the quota', async () => {
  const [large, small] = [await createTenant(stack), await createTenant(stack)];
  await small.ended((await small.sign()).body.id);
  const { id } = await large.ended((await large.sign(undefined, { metadata: { a: 'b' } })).body.id);
  await stack.sql(
    `WITH shared AS (
       UPDATE blobs SET reference_count = reference_count + $2
       WHERE id = (SELECT document_blob_id FROM signatures WHERE id = $1)
     )
     INSERT INTO signatures
     SELECT copy.* FROM signatures s, generate_series(1, $2) n,
       jsonb_populate_record(s, jsonb_build_object('id', s.id || n, 'result_blob_id', NULL)) copy
     WHERE s.id = $1`,
    [id, 10_000],
  );
  await stack.sql(
    `UPDATE workspaces SET deleted_at = now() - (id = $1)::integer * interval '1 minute'`,
    [large.workspaceId],
  );

  const left = ({ workspaceId }: Tenant) =>
    sumOf('signatures', `(workspace_id = '${workspaceId}')::integer`);
  await expect.poll(() => left(small), { ...PATIENCE, interval: 5 }).toBe(0);
  expect(await left(large)).toBeGreaterThan(0);
  await expect.poll(() => sumOf('workspaces', '1'), PATIENCE).toBe(0);
  expect(await storageBytes()).toEqual({ stored: 0, counted: 0 });
  expect(stack.workers.map((worker) => worker.logs()).join()).not.toContain('task failed');
});
