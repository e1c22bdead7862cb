import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { ENCRYPTED_COLUMNS, Vault } from '#vault';
import { findPostgresProgram } from '../../apps/cli/src/servers/find-program.js';
import { ASYNC, createTenant, newHash, operatorOf, type Tenant } from '../support/api-client.js';
import { checkedAuditLog } from '../support/audit-chain.js';
import { Command, runCommand } from '../support/command.js';
import { type CscStandIn, startCscStandIn } from '../support/csc-stand-in.js';
import { opensslVerifiesCms } from '../support/openssl-pki.js';
import { RevocationStandIn } from '../support/openssl-revocation.js';
import { TIMESTAMPING, TimestampStandIn } from '../support/openssl-tsa.js';
import { RetryingClient } from '../support/retrying-client.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { ALLOW_RECEIVER, startReceiver, verified } from '../support/webhook-receiver.js';

const [OLD, NEW] = [0, 1].map(() => randomBytes(32).toString('base64')) as [string, string];
const PREPARED = { QGW_MASTER_KEY: OLD, QGW_MASTER_KEY_PREVIOUS: NEW };
const SWAPPED = { QGW_MASTER_KEY: NEW, QGW_MASTER_KEY_PREVIOUS: OLD };
const vaultOf = (key: string) => new Vault([Buffer.from(key, 'base64')]);
const SLOWLY = { timeout: 30_000 };

let pki: RevocationStandIn;
let authority: TimestampStandIn;
let provider: CscStandIn;
let stack: Stack;

beforeAll(async () => {
  pki = await RevocationStandIn.start();
  authority = await TimestampStandIn.start(await pki.issue({ extensions: TIMESTAMPING }));
  provider = await startCscStandIn();
  const QGW_SIGNERS = JSON.stringify([{ name: 'acme', kind: 'csc', url: provider.url }]);
  const env = { QGW_MASTER_KEY: OLD, QGW_TSA_URL: authority.url, QGW_SIGNERS, ...ALLOW_RECEIVER };
  stack = await startStack({ apis: 0, workers: 0, env });
});
afterAll(async () => {
  await stack?.stop();
  await Promise.all([pki?.stop(), authority?.stop(), provider?.close()]);
});

const rekeyEnv = (keys: object) => ({ DATABASE_URL: stack.postgres.url, ...keys });
const rekey = (keys: object) => runCommand(['admin', 'rekey'], rekeyEnv(keys));

async function tablesUnder(key: string) {
  const tables = [];
  for (const { table, column } of ENCRYPTED_COLUMNS) {
    const rows = await stack.sql(
      `SELECT FROM ${table} WHERE encode(substring(${column} FOR 8), 'hex') = $1`,
      vaultOf(key).keyIds,
    );
    if (rows.length > 0) tables.push(table);
  }
  return tables;
}

/** Fills every encrypted column of a signing request and a template, which no one moment of its life does. */
async function addSigningRequest({ organizationId, workspaceId }: Tenant) {
  const [request, recipient, event, template] = ['sreq_1', 'rcp_1', 'evt_1', 'tpl_1'].map((id) =>
    vaultOf(OLD).encryptJson({}, id),
  );
  await stack.sql(
    `WITH request AS (
       INSERT INTO signing_requests (id, organization_id, workspace_id, created_by, status,
         credential_id, level, expires_in_hours, encrypted_content)
       VALUES ('sreq_1', $1, $2, '', 'DRAFT', '', 'B', 1, $3)
     ), template AS (
       INSERT INTO signing_request_templates (id, organization_id, workspace_id, encrypted_content)
       VALUES ('tpl_1', $1, $2, $6)
     ), recipient AS (
       INSERT INTO recipients (id, organization_id, request_id, position, role, "order", verification,
         delivery, encrypted_person, encrypted_form, encrypted_completion, encrypted_pictures)
       VALUES ('rcp_1', $1, 'sreq_1', 0, '', 1, '', '', $4, $4, $4, $4)
     )
     INSERT INTO signing_request_events (id, organization_id, request_id, type, encrypted_details, created_at)
     VALUES ('evt_1', $1, 'sreq_1', '', $5, now())`,
    [organizationId, workspaceId, request, recipient, event, template],
  );
}

it('covers every column of bytes that is not known to be independent of the master key', async () => {
  const columns = await stack.sql(
    `SELECT table_name || '.' || column_name AS name FROM information_schema.columns
     WHERE table_schema = 'public' AND (udt_name LIKE '%bytea' OR column_name LIKE '%encrypted%')
       AND column_name NOT LIKE '%sha256'`,
  );
  const independent = [
    'api_key_secrets.hash',
    'audit_events.hash',
    'blobs.ciphertext',
    'content_segments.ciphertext',
    'credentials.certificates',
    'credentials.revoked_certificate',
    'metadata_terms.term',
    // Its key comes from the fingerprint key, which is in `installation_secrets`.
    'oauth_grants.ciphertext',
    'signatures.document_digest',
    'templates.box_picture',
    'templates.field_picture',
    'trusted_lists.content',
  ];
  const covered = ENCRYPTED_COLUMNS.map(({ table, column }) => `${table}.${column}`);
  expect(columns.map(({ name }) => name).sort()).toEqual([...covered, ...independent].sort());
});

it('rotates under load, so that the old key can be dropped and everything opens', async () => {
  // The API is past the first restart. The worker is not, so no process may encrypt under NEW yet.
  const [api, unprepared] = await Promise.all([stack.startApi(PREPARED), stack.startWorker()]);
  const { privateKeyPem: privateKey, chainPem: certificates, rootPem } = await pki.issue();
  const tenant = await createTenant(stack, {
    credential: { kind: 'pem', privateKey, certificates },
  });
  const operator = operatorOf(stack);
  const receiver = await startReceiver();
  const webhook = await tenant.create('/v1/webhooks', { url: receiver.url });
  const { callbackSecret } = (await tenant.get('/v1/settings')).body;
  const auditKey = (await checkedAuditLog(tenant)).head.publicKey;
  const keyed = { 'Idempotency-Key': randomUUID() };
  const pdf = samplePdf();
  const first = await tenant.ended((await tenant.sign(pdf, {}, keyed)).body.id);
  const signedPdf = await tenant.download(first.id);
  const document = { content: signedPdf.toString('base64') };
  const verification = (await tenant.post('/v1/verifications', { document })).body;
  const remote = await provider.addCredential({ keyType: 'ec', oauth: true, refresh: 'rotating' });
  const { id: credentialId } = await tenant.create('/v1/credentials', remote.body('acme'));
  const tagged = { metadata: { order: '7' }, digestAlgorithm: 'SHA-512', format: 'cades' };
  const searched = await tenant.ended((await tenant.sign(pdf, tagged)).body.id);
  await addSigningRequest(tenant);
  authority.failing = () => true;
  const unstamped = (await tenant.sign(pdf, { level: 'T' }, ASYNC)).body;
  await expect.poll(() => tablesUnder(OLD), SLOWLY).toContain('signed_values');
  // More than a step of rows, which wait with their options for as long as they are suspended.
  await operator.post('/admin/v1/signers/software/pause');
  const resting = await createTenant(stack);
  const waiting = (await resting.sign(pdf, { reason: 'Kept through a rekey' }, ASYNC)).body;
  await operator.patch(`/admin/v1/organizations/${resting.organizationId}`, { suspended: true });
  await operator.post('/admin/v1/signers/software/resume');
  const fillers = Array.from({ length: 1200 }, (_, i) => `blob_filler${i}`);
  await stack.sql(
    `INSERT INTO blobs (id, encrypted_key, ciphertext) SELECT *, '' FROM unnest($1::text[], $2::bytea[])`,
    [fillers, fillers.map((id) => vaultOf(OLD).encrypt(Buffer.from(id), id))],
  );
  await stack.sql(
    `INSERT INTO mails (id, organization_id, mailbox, encrypted_content, on_demand, created_at)
     VALUES ('mail', $1, 'mailbox', $2, false, now())`,
    [resting.organizationId, vaultOf(OLD).encryptJson({}, 'mail')],
  );
  await stack.sql(
    `INSERT INTO members (id, organization_id, email, name, role, encrypted_totp_secret)
     VALUES ('member', $1, '', '', 'owner', $2)`,
    [resting.organizationId, vaultOf(OLD).encryptJson({}, 'member')],
  );
  await stack.sql(
    `INSERT INTO sso_settings VALUES ($1, '', '', '', $2, '{}', 'member', false, false)`,
    [resting.organizationId, vaultOf(OLD).encryptJson({}, resting.organizationId)],
  );
  expect(await tablesUnder(OLD)).toEqual(ENCRYPTED_COLUMNS.map(({ table }) => table));

  const tooEarly = await rekey(SWAPPED);
  expect(tooEarly).toEqual({ code: 1, output: expect.stringContaining('First restart every') });

  const apis = [api];
  const client = new RetryingClient(apis);
  const made: { id: string; content: Buffer }[] = [];
  let loaded = true;
  const load = Promise.all(
    [0, 1].map(async () => {
      while (loaded) {
        const content = Buffer.from(newHash());
        const body = { format: 'cades', document: { content: content.toString('base64') } };
        const answer = await client.post(tenant.secret!, '/v1/signatures', body);
        expect(answer.status, answer.body.message).toBeLessThan(300);
        made.push({ id: answer.body.id, content });
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    }),
  );

  // The worker encrypts under NEW, beside an API that encrypts under OLD.
  await unprepared.kill();
  const worker = await stack.startWorker(SWAPPED);
  const stillEncrypting = await rekey(SWAPPED);
  expect(stillEncrypting).toEqual({ code: 1, output: expect.stringContaining('still encrypts') });

  // That API is frozen and cut off, so that it cannot be seen while its key is retired.
  const swapped = await stack.startApi(SWAPPED);
  apis[0] = swapped;
  await expect.poll(() => client.openCallsAt(api), SLOWLY).toBe(0);
  api.freeze();
  await stack.sql(`SELECT pg_terminate_backend(pid, 5000) FROM connections_stating($1) AS pid`, [
    `encrypts ${vaultOf(OLD).keyIds[0]}`,
  ]);

  // A first run meets a row that is being changed, and is killed there.
  const changed = vaultOf(NEW).encrypt(Buffer.from('changed'), 'blob_filler999');
  const writer = new pg.Client(stack.postgres.url);
  await writer.connect();
  await writer.query('BEGIN');
  await writer.query(`UPDATE blobs SET encrypted_key = $1 WHERE id = 'blob_filler999'`, [changed]);
  const staleFillers = async () =>
    (
      await stack.sql(
        `SELECT FROM blobs WHERE id LIKE 'blob_filler%' AND encode(substring(encrypted_key FOR 8), 'hex') = $1`,
        vaultOf(OLD).keyIds,
      )
    ).length;
  const interrupted = new Command(['admin', 'rekey'], rekeyEnv(SWAPPED));
  await interrupted.until(async () => (await staleFillers()) === 1);
  await interrupted.end('SIGKILL');
  const dropped = await rekey({ QGW_MASTER_KEY: NEW });
  expect(dropped).toEqual({
    code: 1,
    output: expect.stringContaining('cannot open what is stored'),
  });

  const resumed = new Command(['admin', 'rekey'], rekeyEnv(SWAPPED));
  await resumed.until(() => resumed.output.includes('verifications: 0 moved'));
  await writer.query('COMMIT').finally(() => writer.end());
  expect(await resumed.exited, resumed.output).toBe(0);
  expect(await stack.sql(`SELECT encrypted_key FROM blobs WHERE id = 'blob_filler999'`)).toEqual([
    { encrypted_key: changed },
  ]);

  api.thaw();
  await expect.poll(() => api.logs(), SLOWLY).toContain('QGW_MASTER_KEY is a key that');
  expect((await tenant.post('/v1/documents', { content: 'YQ==' })).status).toBe(503);
  await api.kill();

  const onlyNew = { QGW_MASTER_KEY: NEW };
  [apis[0]] = await Promise.all([stack.startApi(onlyNew), stack.startWorker(onlyNew)]);
  loaded = false;
  await load;
  await Promise.all([swapped.stop(), worker.stop()]);
  expect((await checkedAuditLog(tenant.at(apis[0]))).head.publicKey).toBe(auditKey);
  const dump = execFileSync(
    findPostgresProgram('pg_dump'),
    ['-T', 'master_keys', stack.postgres.url],
    { maxBuffer: 2 ** 28 },
  );
  expect(dump.includes(vaultOf(NEW).keyIds[0]!)).toBe(true);
  expect(dump.includes(vaultOf(OLD).keyIds[0]!)).toBe(false);

  const after = tenant.at(apis[0]);
  expect(await after.download(first.id)).toEqual(signedPdf);
  const replay = await after.sign(pdf, {}, keyed);
  expect([replay.body.id, replay.headers.get('Idempotent-Replayed')]).toEqual([first.id, 'true']);
  expect((await after.get(`/v1/verifications/${verification.id}`)).body).toEqual(verification);
  expect((await after.get('/v1/settings')).body.callbackSecret).toBe(callbackSecret);
  expect((await after.get('/v1/signatures?metadata[order]=7')).body.data).toEqual([searched]);
  remote.revokeTokens();
  const refreshed = await after.signHash({ credentialId }, ASYNC);
  expect([(await after.ended(refreshed.body.id)).status, remote.refusedRefreshes]).toEqual([
    'DONE',
    0,
  ]);
  for (const { id } of made) expect((await after.ended(id)).status).toBe('DONE');
  expect(made.length).toBeGreaterThan(5);
  for (const { id, content } of [made[0]!, made.at(-1)!]) {
    expect(await opensslVerifiesCms(await after.download(id), content, rootPem)).toBe(true);
  }

  authority.failing = () => false;
  await stack.sql(`UPDATE leased_work SET due_at = now() WHERE kind = 'level' AND token IS NULL`);
  expect(await after.ended(unstamped.id)).toMatchObject({ status: 'DONE', level: 'T' });
  const told = () => receiver.received.find(({ body }) => body.includes(unstamped.id));
  await expect.poll(told, SLOWLY).toBeDefined();
  expect(verified(told()!, webhook.secret).type).toBe('signature.completed');
  receiver.close();

  await operator
    .at(apis[0])
    .patch(`/admin/v1/organizations/${resting.organizationId}`, { suspended: false });
  expect((await resting.at(apis[0]).ended(waiting.id)).status).toBe('DONE');
  expect((await resting.at(apis[0]).download(waiting.id)).includes('/Reason')).toBe(true);
}, 240_000);
