import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { newId } from '#data';
import { migrate } from '#database';
import { Cancelled } from '../../libs/7-features/signatures/src/signature-errors.js';
import { query, type Servers, startServers } from '../support/servers.js';
import { BareQueue, type Credential, newIds, signed } from './bare-queue.js';

let servers: Servers;
/** Each has a connection of its own. */
let api: BareQueue;
let worker: BareQueue;
let other: BareQueue;

beforeAll(async () => {
  servers = await startServers();
  const connect = () => new BareQueue(servers.postgres.url);
  [api, worker, other] = [connect(), connect(), connect()];
});
afterAll(async () => {
  for (const queue of [api, worker, other]) await queue?.close();
  await servers?.stop();
});

async function newCredential(queue = api) {
  const credential = { id: newId('cred'), organizationId: newId('org'), signer: newId('cred') };
  await queue.addSigners([{ name: credential.signer, capacity: 4, bulkSlots: 2 }]);
  await queue.addCredential(credential);
  return credential;
}

async function sendBatch(
  credential: Credential,
  references: string[],
  lane: 'bulk' | 'interactive' = 'interactive',
) {
  const batchId = newId('batch');
  const ids = newIds(references.length);
  return { batchId, ...(await api.admit(credential, lane, ids, { batchId, references })) };
}

async function start({ signer }: Credential) {
  await worker.reportForWork(signer);
  const ids = (await worker.slots.grant(signer)).map(({ id }) => id);
  return ids.length > 0 ? worker.slots.take(signer, ids) : [];
}

async function stateOf(batchId: string, queue = other) {
  const [state] = await queue.sql(
    `SELECT total, done, failed, reused, completed_at IS NOT NULL AS ended,
       (SELECT count(*)::int FROM events WHERE subject_id = $1) AS events
     FROM batches WHERE id = $1`,
    [batchId],
  );
  return state;
}

describe('a member that ends while a second batch is admitted', () => {
  const ENDED = { total: 1, done: 1, failed: 0, reused: 1, ended: true, events: 1 };

  /** Holds the first step's commit back until the second waits for it. */
  async function overlap(queue: BareQueue, first: () => Promise<unknown>, second: typeof first) {
    await queue.sql('BEGIN');
    await first();
    const later = second();
    await expect
      .poll(() => other.sql('SELECT FROM pg_locks WHERE NOT granted'), { timeout: 10_000 })
      .toHaveLength(1);
    await queue.sql('COMMIT');
    await later;
  }

  it.each(['ending', 'admission'])('is counted once if the %s comes first', async (first) => {
    const credential = await newCredential();
    await api.admit(credential, 'interactive', newIds(1), { references: ['a'] });
    const [claim] = await start(credential);
    let batchId = '';
    const end = () => worker.slots.finish(claim!, signed());
    const admit = async () => ({ batchId } = await sendBatch(credential, ['a']));

    await (first === 'ending' ? overlap(worker, end, admit) : overlap(api, admit, end));
    expect(await stateOf(batchId)).toEqual(ENDED);
  });

  it('loses no count and meets no deadlock, beside grants and cancellations in both lanes', async () => {
    const credential = await newCredential();
    const batches: Awaited<ReturnType<typeof sendBatch>>[] = [];
    let isSending = true;
    const send = async () => {
      // Each repeats most of the last one's references, in the other lane.
      for (let n = 0; n < 150; n++) {
        const references = [3, 2, 1, 0, 3].map((offset) => String(n + offset));
        batches.push(await sendBatch(credential, references, n % 2 ? 'bulk' : 'interactive'));
      }
    };
    const sign = async () => {
      for (;;) {
        const wasSending = isSending;
        const claims = await start(credential);
        if (claims.length === 0 && !wasSending) return;
        await Promise.all(claims.map((claim) => worker.slots.finish(claim, signed())));
      }
    };
    const cancel = async () => {
      while (isSending) {
        const ids = batches.at(-1)?.signatureIds.slice(0, 2) ?? [];
        await other.backlog.end(credential.signer, ids, new Cancelled());
      }
    };
    await Promise.all([send().finally(() => (isSending = false)), sign(), cancel()]);

    const rows = await other.sql(`SELECT id FROM signatures WHERE status = 'DONE'`);
    const doneIds = new Set(rows.map(({ id }) => id));
    for (const { batchId, signatureIds, admitted } of batches) {
      const done = signatureIds.filter((id) => doneIds.has(id)).length;
      const counts = { total: 5, done, failed: 5 - done, reused: 5 - admitted };
      expect(await stateOf(batchId)).toEqual({ ...counts, ended: true, events: 1 });
    }
    expect(await other.sql('SELECT FROM awaited_members')).toEqual([]);
  });
});

it('migrates the batches of 0.1.0 so that they read right, and sends no event twice', async () => {
  const url = await servers.createDatabase();
  await migrate(url);
  const queue = new BareQueue(url);
  try {
    const credential = await newCredential(queue);
    const ids = ['done', 'failed', 'waits', 'own'];
    await queue.admit(credential, 'interactive', ids, { references: ids });
    // Undoes the migration's changes to tables, and stores what 0.1.0 did.
    await query(
      url,
      `DROP TABLE awaited_members, signed_value_counts;
       ALTER TABLE batches DROP reused, DROP event_sent_early;
       UPDATE signatures SET status = 'DONE', completed_at = now() WHERE id = 'done';
       UPDATE signatures SET status = 'ERROR', completed_at = now() WHERE id = 'failed';
       UPDATE signatures SET batch_id = 'open' WHERE id = 'own';
       INSERT INTO batches (id, workspace_id, signer, created_at, signature_ids, total, completed_at)
       VALUES ('over', '', '', now(), '{done,failed}', 0, now()),
              ('told', '', '', now(), '{done,waits}', 0, now()),
              ('untold', '', '', now(), '{waits}', 0, now()),
              ('open', '', '', now(), '{own,own,waits,done}', 1, NULL);
       INSERT INTO events (workspace_id, type, subject_id, drained_at)
       SELECT '', 'signature_batch.completed', id, CASE WHEN id <> 'untold' THEN now() END
       FROM batches WHERE completed_at IS NOT NULL;
       INSERT INTO signed_values
         (signature_id, organization_id, workspace_id, priority, encrypted_value, expires_at)
       SELECT n, 'a', 'a', 'bulk', '', now() FROM generate_series(1, 3) n;
       ${readFileSync('prisma/migrations/0017_batch_members_and_backlog/migration.sql', 'utf8').replace(/^ALTER TYPE .*$/m, '')}`,
    );
    const states = () =>
      Promise.all(['over', 'told', 'untold', 'open'].map((id) => stateOf(id, queue)));
    expect(await states()).toEqual([
      { total: 2, done: 1, failed: 1, reused: 2, ended: true, events: 1 },
      { total: 2, done: 1, failed: 0, reused: 2, ended: false, events: 1 },
      { total: 1, done: 0, failed: 0, reused: 1, ended: false, events: 0 },
      { total: 4, done: 1, failed: 0, reused: 3, ended: false, events: 0 },
    ]);
    expect(await queue.sql(`SELECT awaiting_timestamp('a', 'bulk') AS count`)).toEqual([
      { count: 3 },
    ]);

    await queue.backlog.end(credential.signer, ['waits', 'own'], new Cancelled());
    expect(await states()).toMatchObject(
      [1, 1, 1, 3].map((failed) => ({ failed, ended: true, events: 1 })),
    );
  } finally {
    await queue.close();
  }
});
