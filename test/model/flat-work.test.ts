import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { migrate } from '#database';
import { Cancelled, Expired } from '../../libs/7-features/signatures/src/signature-errors.js';
import { type Servers, startServers } from '../support/stack.js';
import { BareQueue, type Credential, newIds, signed } from './bare-queue.js';
import { expectFlat, readsOf } from './counted-work.js';

const SHORT = 500;
const LONG = 10_000;
const IDLE_LANES = 3000;

const SIGNER = 'main';
const flooding = { id: 'flooding', organizationId: 'a', signer: SIGNER };
const sibling = { id: 'sibling', organizationId: 'a', signer: SIGNER };

let servers: Servers;
beforeAll(async () => void (servers = await startServers()));
afterAll(() => servers?.stop());

/** Takes every step once, and leaves the backlog as long as it was. */
async function round(queue: BareQueue, credential: Credential) {
  const { slots, backlog } = queue;
  const [kept, cancelled, expired] = newIds(3) as [string, string, string];
  let id: string;
  let hold: { signer: string; token: string };
  const steps = {
    admit: () => queue.admit(credential, 'interactive', [kept], { references: [kept] }),
    reuse: () =>
      queue.admit(credential, 'interactive', newIds(1), { references: [kept], batchId: kept }),
    grant: async () => (id = (await slots.grant(SIGNER))[0]!.id),
    take: async () => (hold = (await slots.take(SIGNER, [id]))[0]!),
    finish: async () => expect(await slots.finish(hold, signed())).toBe(true),
    cancel: async () =>
      expect(await backlog.end(SIGNER, [cancelled], new Cancelled())).toEqual([cancelled]),
    expire: async () => {
      const [overdue] = await backlog.overdue(100);
      expect(await backlog.end(SIGNER, overdue!.ids, new Expired())).toEqual([expired]);
    },
  };

  const reads: Record<string, number> = {};
  for (const [name, step] of Object.entries(steps)) {
    if (name === 'grant') await queue.reportForWork(SIGNER);
    if (name === 'cancel') await queue.admit(credential, 'interactive', [cancelled]);
    if (name === 'expire') {
      await queue.admit(credential, 'interactive', [expired], { expiresInSeconds: 0 });
    }
    reads[name] = await readsOf(queue, step);
  }
  return reads;
}

/** The least of several rounds: one may split a page, or be the first to pass dead rows. */
async function usualReads(queue: BareQueue, credential: Credential) {
  const least: Record<string, number> = {};
  for (let count = 0; count < 7; count++) {
    for (const [name, reads] of Object.entries(await round(queue, credential))) {
      least[name] = Math.min(reads, least[name] ?? Infinity);
    }
  }
  return least;
}

describe.each([
  { statistics: 'empty tables', waitingThen: 0 },
  { statistics: 'a backlog of two', waitingThen: 2 },
])('with statistics of $statistics', ({ waitingThen }) => {
  let url: string;
  let queue: BareQueue;
  let short: Record<'plain' | 'held', Record<string, number>>;

  async function behindHeld(on: BareQueue) {
    await on.holdCredential(flooding.id, 3600);
    // Past the age limit, so that admission must find out whose signatures these are.
    await on.sql(
      `UPDATE backlog SET accepted_at = accepted_at - interval '2 days'
       WHERE (lane_id, position) = (SELECT lane_id, min(position) FROM backlog GROUP BY 1)`,
    );
    const reads = await usualReads(on, sibling);
    await on.sql(
      `UPDATE backlog SET accepted_at = now() WHERE accepted_at < now() - interval '1 day'`,
    );
    await on.holdCredential(flooding.id, 0);
    return reads;
  }

  beforeAll(async () => {
    url = await servers.createDatabase();
    await migrate(url);
    queue = new BareQueue(url);
    await queue.addSigners([{ name: SIGNER, capacity: 1, bulkSlots: 1 }]);
    for (const credential of [flooding, sibling]) await queue.addCredential(credential);
    await queue.fill(flooding, 'interactive', waitingThen);
    await queue.freezeStatistics();
    // Caches every plan while the tables are all but empty.
    await usualReads(queue, flooding);
    await queue.fill(flooding, 'interactive', 1);
    await behindHeld(queue);

    await queue.fill(flooding, 'interactive', SHORT);
    short = { plain: await usualReads(queue, flooding), held: await behindHeld(queue) };
    await queue.fill(flooding, 'interactive', LONG - SHORT);
    await queue.sql(
      `WITH signed AS (
         INSERT INTO signed_values
           (signature_id, organization_id, workspace_id, priority, encrypted_value, expires_at)
         SELECT n, 'a', 'a', 'interactive', '', now() FROM generate_series(1, $1) n
       )
       SELECT count_signed_values('a', 'interactive', $1)`,
      [LONG],
    );
    await queue.sql(
      `INSERT INTO lanes (organization_id, priority, signer)
       SELECT 'idle' || n, 'interactive', $1 FROM generate_series(1, $2) n`,
      [SIGNER, IDLE_LANES],
    );
  });
  afterAll(() => queue?.close());

  it('reads no more for a long backlog, among many idle organizations', async () => {
    expectFlat(short.plain, await usualReads(queue, flooding));
  });

  it("reads no more to pass a held credential's long backlog", async () => {
    expectFlat(short.held, await behindHeld(queue));
  });

  it('reads no more on a connection that makes its plans now', async () => {
    const late = new BareQueue(url);
    try {
      expectFlat(short.plain, await usualReads(late, flooding));
      expectFlat(short.held, await behindHeld(late));
    } finally {
      await late.close();
    }
  });
});
