import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, expect, it, onTestFinished } from 'vitest';
import { Vault } from '#vault';
import { ApiClient, createTenant, form, operatorOf } from '../support/api-client.js';
import { type Env, runCommand } from '../support/command.js';
import { startCscStandIn } from '../support/csc-stand-in.js';
import { expireNow } from '../support/expire-now.js';
import { createTestIdentity } from '../support/openssl-pki.js';
import { TimestampStandIn } from '../support/openssl-tsa.js';
import { expectSoundSignature } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { seaweedMissing, startSeaweed } from '../support/seaweed.js';
import { query } from '../support/servers.js';
import { createSoftHsm } from '../support/softhsm.js';
import { type Stack, startStack } from '../support/stack.js';
import { ALLOW_RECEIVER, type Receiver, startReceiver } from '../support/webhook-receiver.js';
import { restoreDump, writeDump } from './dump.js';
import { expectReadsTheSame, expectStorageCounted, expectWorkGoesOn } from './expect-whole.js';
import { PDF, PDF_PASSWORD, type Stored, storeEverything } from './store-everything.js';

/** `scripts/setup/old-release.js` builds it, if the git history is there. */
const OLD = resolve('node_modules/.cache/old-release/dist/apps/cli/src/main.js');
const isOldMissing = !existsSync(OLD);
/** These hold rows only for a moment. */
const PASSING_TABLES = ['loose_objects', 'pin_trials', 'slot_requests'];

let stack: Stack;
let authority: TimestampStandIn;
let receiver: Receiver;
let DATABASE_URL: string;

const sql = (text: string, values?: unknown[]) => query(DATABASE_URL, text, values);
const migrate = (main?: string) => runCommand(['migrate'], { DATABASE_URL }, main);
const history = () => sql('SELECT migration_name FROM _prisma_migrations');
const functions = () =>
  sql(`SELECT oid, prosrc FROM pg_proc WHERE pronamespace = 'public'::regnamespace ORDER BY 1`);

beforeEach(async () => {
  [authority, receiver] = await Promise.all([TimestampStandIn.start(), startReceiver()]);
  const env = { QGW_TSA_URL: authority.url, ...ALLOW_RECEIVER };
  stack = await startStack({ apis: 0, workers: 0, env });
  DATABASE_URL = stack.env.DATABASE_URL = await stack.createDatabase();
});
afterEach(async () => {
  await stack?.stop();
  receiver?.close();
  await authority?.stop();
});

async function startOld(env?: Env) {
  expect(await migrate(OLD)).toMatchObject({ code: 0 });
  await Promise.all([stack.startApi(env, OLD), stack.startWorker(env, OLD)]);
}

function stopAll() {
  const running = [...stack.apis.splice(0), ...stack.workers.splice(0)];
  return Promise.all(running.map((each) => each.stop()));
}

async function upgradeAndCheck(stored: Stored) {
  expect(await migrate()).toMatchObject({ code: 0 });
  await stack.startApi();
  await expectReadsTheSame(stack, stored);

  authority.failing = () => false;
  Object.assign(receiver, { answer: 200, received: [] });
  await sql(`UPDATE leased_work SET due_at = now() WHERE kind = 'delivery'`);
  await stack.startWorker();
  await expectWorkGoesOn(stack, stored, receiver);
  await expectStorageCounted(stack, stored);
}

it.skipIf(isOldMissing)(
  'finds whole all that 0.1.0 stored, after the upgrade as the runbook gives it',
  { timeout: 180_000 },
  async () => {
    await startOld();
    const stored = await storeEverything({ stack, sql, authority, receiver });
    const tables = await sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
    for (const { tablename } of tables.filter((it) => !PASSING_TABLES.includes(it.tablename))) {
      expect(await sql(`SELECT FROM ${tablename} LIMIT 1`), tablename).toHaveLength(1);
    }

    const before = [await history(), await functions()];
    expect(await migrate()).toEqual({ code: 1, output: expect.stringContaining('Stop every api') });
    expect([await history(), await functions()]).toEqual(before);

    await stopAll();
    if (process.env.QGW_TEST_WRITE_DUMP) {
      writeDump(DATABASE_URL, stack.env.QGW_MASTER_KEY, stored, receiver.url);
    }
    await upgradeAndCheck(stored);

    const after = await functions();
    expect(await migrate(OLD)).toMatchObject({ code: 0 });
    expect(await functions(), 'the old migrate puts no function back').toEqual(after);
    const oldWorker = await runCommand(['worker'], { ...stack.env, PORT: '0' }, OLD);
    expect(oldWorker).toEqual({ code: 1, output: expect.stringContaining('join_service') });
  },
);

it('finds whole all that is in a backup of 0.1.0', { timeout: 120_000 }, async () => {
  const { masterKey, stored } = await restoreDump(DATABASE_URL, receiver.url);
  // 0.1.0 ignored the parameter, so its data is in `public` even if the schema exists.
  await sql('CREATE SCHEMA ignored');
  expect(await runCommand(['migrate'], { DATABASE_URL: `${DATABASE_URL}&schema=ignored` })).toEqual(
    { code: 1, output: expect.stringContaining('set ?schema=public') },
  );
  stack.env.QGW_MASTER_KEY = masterKey;
  // Another organization has removed one address twice.
  await sql(`INSERT INTO organizations
    SELECT (jsonb_populate_record(o, '{"id": "org_other"}')).* FROM organizations o LIMIT 1`);
  await sql(`INSERT INTO audit_events (id, organization_id, actor, action, target_id, changes, created_at)
    SELECT 'aud_' || n, 'org_other', '{}', 'member.removed', 'mem_a', '{"email": "gone@example.com"}', now()
    FROM generate_series(1, 2) n`);
  await upgradeAndCheck(stored);
  expect(await sql('SELECT * FROM removed_members'), 'whom single sign-on keeps out').toEqual([
    { organization_id: 'org_other', email: 'gone@example.com' },
  ]);
});

it(
  'retries what 0.1.0 accepted, but not a PDF whose options it wiped',
  { timeout: 120_000 },
  async () => {
    const { masterKey, stored } = await restoreDump(DATABASE_URL, receiver.url);
    const { ended, waiting } = stored;
    await sql('UPDATE signatures SET completed_at = now() WHERE id = $1', [ended.expired]);
    await sql(
      `INSERT INTO signatures SELECT (jsonb_populate_record(s, $2)).* FROM signatures s WHERE id = $1`,
      [ended.expired, { id: 'sig_detached', format: 'cades', document_blob_id: null }],
    );
    stack.env.QGW_MASTER_KEY = masterKey;
    expect(await migrate()).toMatchObject({ code: 0 });
    const tenant = new ApiClient((await stack.startApi()).url, stored.secret);
    await expireNow({ sql }, [waiting.encrypted]);
    const [row] = await sql('SELECT * FROM signatures WHERE id = $1', [waiting.encrypted]);
    const kept = new Vault([Buffer.from(masterKey, 'base64')]).decryptJson(
      row.encrypted_options,
      row.workspace_id,
    );
    expect(kept).toEqual({ hadPassword: true });

    await operatorOf(stack).post('/admin/v1/signers/software/resume');
    await stack.startWorker();
    const retry = (id: string, body?: object) => tenant.post(`/v1/signatures/${id}/retry`, body);
    expect((await retry(ended.expired)).body.details.reason).toBe('options-gone');
    for (const { body } of [
      await retry('sig_detached'),
      await retry(waiting.encrypted, { documentPassword: PDF_PASSWORD }),
    ]) {
      expect((await tenant.ended(body.id)).status).toBe('DONE');
    }
  },
);

it.skipIf(isOldMissing || seaweedMissing)(
  'goes on with the bucket, the remote key and the HSM key that 0.1.0 used',
  { timeout: 180_000 },
  async () => {
    const [bucket, provider, hsm, identity] = await Promise.all([
      startSeaweed(),
      startCscStandIn(),
      createSoftHsm(),
      createTestIdentity({ keyType: 'ec' }),
    ]);
    onTestFinished(
      async () => void (await Promise.all([bucket.stop(), provider.close(), hsm.remove()])),
    );
    const pinFile = join(hsm.folder, 'pin');
    await writeFile(pinFile, hsm.pin);
    await hsm.importKey('seal', '01', identity.privateKeyPem);
    const signers = [
      { name: 'acme', kind: 'csc', url: provider.url },
      { ...hsm.signer, pinFile },
    ];
    const env = { ...hsm.env, QGW_S3_URL: bucket.url, QGW_SIGNERS: JSON.stringify(signers) };

    await startOld(env);
    const remote = await provider.addCredential({ keyType: 'ec', pin: '1234' });
    const old = await createTenant(stack, { credential: remote.body('acme') });
    const inToken = await operatorOf(stack).create(
      `/admin/v1/organizations/${old.organizationId}/credentials`,
      { signer: 'hsm', keyLabel: 'seal', certificates: identity.chainPem },
    );
    const large = samplePdf({ size: 2_500_000 });
    const upload = await old.create('/v1/documents', form({ file: new File([large], 'a.pdf') }));
    const done = await old.ended((await old.sign(PDF)).body.id);
    const signedBefore = await old.download(done.id);
    const waiting: string[] = [];
    for (const { id, signer } of [old.credential, inToken]) {
      await operatorOf(stack).post(`/admin/v1/signers/${signer}/pause`);
      waiting.push((await old.sign(PDF, { credentialId: id })).body.id);
    }
    expect((await bucket.keys()).length).toBeGreaterThan(3);

    await stopAll();
    expect(await migrate()).toMatchObject({ code: 0 });
    const [api] = await Promise.all([stack.startApi(env), stack.startWorker(env)]);
    const tenant = new ApiClient(api.url, old.secret);
    expect((await tenant.get(`/v1/documents/${upload.id}/content`)).bytes.equals(large)).toBe(true);
    expect(await tenant.download(done.id)).toEqual(signedBefore);
    for (const { name } of signers)
      await operatorOf(stack).post(`/admin/v1/signers/${name}/resume`);
    for (const id of waiting) {
      await tenant.ended(id);
      await expectSoundSignature(PDF, await tenant.download(id));
    }
    const request = { document: { id: upload.id }, credentialId: inToken.id };
    const { id } = await tenant.ended((await tenant.post('/v1/signatures', request)).body.id);
    await expectSoundSignature(large, await tenant.download(id));
  },
);
