import fc from 'fast-check';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Servers, startServers } from '../support/stack.js';
import { BareQueue, type SignerSize } from './bare-queue.js';
import { CREDENTIALS, histories } from './histories.js';
import { Lockstep } from './lockstep.js';
import { QueueModel } from './queue-model.js';
import { expectedState, storedState } from './queue-state.js';

const SEED = Number(process.env.QGW_TEST_SEED ?? 1);
const RUNS = Number(process.env.QGW_TEST_RUNS ?? 30);

/** The run proves little unless each of these decided something in it. */
const RULES = [
  ...['signer', 'age', 'quota'].map((cause) => `refused: ${cause}`),
  ...['paused', 'down', 'recovering', 'no worker', 'expired', 'suspended'].map(
    (cause) => `waits: ${cause}`,
  ),
  ...['reserved', 'granted', 'claimed', 'sent'].map((state) => `lapsed: ${state}`),
  ...['reserved', 'claimed', 'sent'].map((state) => `given back: ${state}`),
  ...['admit', 'renew', 'markSent', 'finish', 'giveBack'].map((step) => `stale token: ${step}`),
  ...['DONE', 'CANCELLED', 'OUTCOME_UNKNOWN', 'expired', 'worker-lost', 'signer-busy'],
  ...['DONE', 'not ended', 'within its batch'].map((state) => `reused: ${state}`),
  'quota filled exactly',
  'quota taken by timestamps',
  'old, but held',
  'old, but held until lately',
  'turn before an older neighbour',
  'passed a held credential',
  'bulk at its share',
  'one in ten',
  'bulk too young for the tenth start',
  'granted again',
  'grant left without a worker',
  'job came twice',
  'job came too late',
  'too late to cancel',
  'slot kept for a code',
  'code got a freed slot',
  'code behind its own lane',
  'code timed out',
  'code behind a costly code',
  'costly at its own share',
  'costly at the share of all',
  'found costly: stays',
  'found costly: waits again',
];

let servers: Servers;
let queue: BareQueue;

beforeAll(async () => {
  servers = await startServers();
  await servers.sql(
    `CREATE TABLE test_clock AS SELECT to_timestamp(0) AS now;
     CREATE OR REPLACE FUNCTION queue_now() RETURNS timestamptz
     LANGUAGE plpgsql AS 'BEGIN RETURN (SELECT now FROM test_clock); END'`,
  );
  queue = new BareQueue(servers.postgres.url);
  await queue.sql('SET synchronous_commit = off');
});

afterAll(async () => {
  await queue?.close();
  await servers?.stop();
});

async function startAfresh(signers: SignerSize[]) {
  const tables = `signatures batches backlog lanes slots slot_requests signers events usage_counts
    month_counts awaited_members signed_values signed_value_counts leased_work blobs credentials workspaces organizations`;
  for (const table of tables.split(/\s+/)) await queue.sql(`DELETE FROM ${table}`);
  await queue.addSigners(signers);
  for (const credential of CREDENTIALS) await queue.addCredential(credential);
}

it('does what the model does, whatever is admitted, cancelled, delayed or lost', async () => {
  const reached = new Set<string>();

  const keepsToModel = fc.asyncProperty(histories, async ({ main, scenes }) => {
    const signers = [
      { name: 'main', ...main },
      { name: 'side', capacity: 1, bulkSlots: 1 },
    ];
    await startAfresh(signers);
    const model = new QueueModel(signers, (rule) => reached.add(rule));
    const both = new Lockstep(queue, model);
    await both.pass(0);

    for (const steps of scenes) {
      for (const [name, ...args] of steps)
        await (both[name] as (...values: unknown[]) => Promise<void>)(...args);
      expect(await storedState(queue)).toEqual(expectedState(model));
    }
  });
  // The time limit is for the shrinking of a failure, and stands in for the test's own.
  await fc.assert(keepsToModel, {
    seed: SEED,
    numRuns: RUNS,
    interruptAfterTimeLimit: RUNS * 10_000,
    markInterruptAsFailure: true,
  });

  expect(RULES.filter((rule) => !reached.has(rule))).toEqual([]);
}, 0);
