import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { findPostgresProgram } from '../../apps/cli/src/servers/find-program.js';
import { ASYNC, createTenant, newHash } from '../support/api-client.js';
import { runCommand } from '../support/command.js';
import { startCscStandIn } from '../support/csc-stand-in.js';
import { RevocationStandIn } from '../support/openssl-revocation.js';
import { TIMESTAMPING, TimestampStandIn } from '../support/openssl-tsa.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { query } from '../support/servers.js';
import { startStack } from '../support/stack.js';
import { temporaryFolder } from '../support/temporary-folder.js';
import { ALLOW_RECEIVER, startReceiver } from '../support/webhook-receiver.js';

const SLOWLY = { timeout: 60_000 };
const RESTORED = { status: 'ERROR', error: { code: 9011, details: { reason: 'restored' } } };

const run = (program: string, ...args: string[]) =>
  promisify(execFile)(findPostgresProgram(program), args);
const restored = (DATABASE_URL: string) => runCommand(['admin', 'restored'], { DATABASE_URL });

it('sends nothing twice after a dump is restored and `restored` has run', async () => {
  const [pki, provider, receiver, folder] = await Promise.all([
    RevocationStandIn.start(),
    startCscStandIn(),
    startReceiver(),
    temporaryFolder(),
  ]);
  const authority = await TimestampStandIn.start(await pki.issue({ extensions: TIMESTAMPING }));
  const signers = [{ name: 'acme', kind: 'csc', url: provider.url, capacity: 4 }];
  const stack = await startStack({
    env: { QGW_SIGNERS: JSON.stringify(signers), QGW_TSA_URL: authority.url, ...ALLOW_RECEIVER },
  });
  onTestFinished(async () => {
    await stack.stop();
    receiver.close();
    await Promise.all([pki.stop(), authority.stop(), provider.close(), folder.remove()]);
  });
  const remote = await provider.addCredential({ keyType: 'ec' });
  const tenant = await createTenant(stack, { credential: remote.body('acme') });
  const neighbour = await createTenant(stack, { credential: remote.body('acme') });

  // The backup holds one signature that is done, one without its timestamp, four in slots, and
  // more than a step of waiting ones.
  const done = await tenant.ended((await tenant.sign()).body.id);
  const signedPdf = await tenant.download(done.id);
  authority.failing = () => true;
  const unstamped = (await tenant.sign(samplePdf(), { level: 'T' }, ASYNC)).body;
  await expect.poll(() => stack.sql('SELECT FROM signed_values'), SLOWLY).toHaveLength(1);
  provider.hold();
  const singles = [];
  for (let i = 0; i < 6; i++) singles.push((await neighbour.signHash({}, ASYNC)).body);
  await expect.poll(() => provider.open, SLOWLY).toBe(4);
  const sendBatch = async (options: object = {}) => {
    const documents = Array.from({ length: 40 }, () => ({ hash: newHash() }));
    const answer = await tenant.post('/v1/signature-batches', {
      documents,
      format: 'raw',
      ...options,
    });
    expect(answer.status, answer.body.message).toBe(202);
    return answer.body;
  };
  await sendBatch();
  await sendBatch();
  const batch = await sendBatch({ callback: { url: receiver.url } });
  const backup = join(folder.path, 'backup');
  await run('pg_dump', '--format=custom', `--file=${backup}`, stack.postgres.url);

  // Life goes on, and the worker dies in the midst of it. Redis keeps what it has.
  provider.delayMs = 100;
  provider.release();
  await expect.poll(() => provider.calls.length, SLOWLY).toBeGreaterThan(12);
  provider.hold();
  const refused = await restored(stack.postgres.url);
  expect(refused).toEqual({ code: 1, output: expect.stringContaining('A worker is running') });
  expect(await stack.sql(`SELECT FROM signatures WHERE status = 'ERROR'`)).toEqual([]);
  await Promise.all([...stack.apis, ...stack.workers].map((each) => each.kill()));
  provider.release();
  authority.failing = () => false;

  const DATABASE_URL = await stack.createDatabase();
  await run('pg_restore', '--no-owner', '--single-transaction', `--dbname=${DATABASE_URL}`, backup);
  expect(await restored(DATABASE_URL)).toEqual({
    code: 0,
    output: expect.stringContaining(': 127.'),
  });
  expect(await restored(DATABASE_URL)).toEqual({
    code: 0,
    output: expect.stringContaining(': 0.'),
  });
  const periods = await query(
    DATABASE_URL,
    `SELECT DISTINCT retained_since(id) < now() - interval '99 years' AS postponed FROM workspaces`,
  );
  expect(periods).toEqual([{ postponed: true }]);
  const leftOver = await query(
    DATABASE_URL,
    `SELECT 'backlog' FROM backlog UNION ALL SELECT 'signed value' FROM signed_values
     UNION ALL SELECT 'count of signed values' FROM signed_value_counts HAVING sum(total) <> 0
     UNION ALL SELECT 'slot' FROM slots WHERE state <> 'free'
     UNION ALL SELECT 'lane' FROM lanes WHERE waiting <> 0 OR backlogged
     UNION ALL SELECT 'use of signatures-month' FROM month_counts
       HAVING sum(signatures) <> (SELECT count(*) FROM signatures WHERE status = 'DONE')`,
  );
  expect(leftOver).toEqual([]);
  const events = await query(
    DATABASE_URL,
    `SELECT count(*)::integer AS events, count(DISTINCT subject_id)::integer AS signatures
     FROM events WHERE type = 'signature.failed'`,
  );
  expect(events).toEqual([{ events: 127, signatures: 127 }]);

  const callsBefore = provider.calls.length;
  const [api] = await Promise.all([
    stack.startApi({ DATABASE_URL }),
    stack.startWorker({ DATABASE_URL }),
  ]);
  expect(await tenant.at(api).download(done.id)).toEqual(signedPdf);
  expect(await tenant.at(api).ended(unstamped.id)).toMatchObject(RESTORED);
  for (const { id } of singles) expect(await neighbour.at(api).ended(id)).toMatchObject(RESTORED);
  const [callback] = await receiver.got(1);
  expect(JSON.parse(callback!.body)).toMatchObject({
    type: 'signature_batch.completed',
    data: { id: batch.id, status: 'DONE', done: 0, failed: 40 },
  });
  // Each lane goes on, behind any job that Redis still held.
  for (const client of [tenant.at(api), neighbour.at(api)]) {
    for (const priority of ['interactive', 'bulk']) {
      const { body } = await client.signHash({ priority });
      expect((await client.ended(body.id)).status).toBe('DONE');
    }
  }
  expect(provider.calls).toHaveLength(callsBefore + 4);
  expect(Math.max(...provider.callsPerHash.values())).toBe(1);
}, 240_000);
