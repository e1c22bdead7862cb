import assert from 'node:assert/strict';
import { setMaxListeners } from 'node:events';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Stack, startStack } from '../support/stack.js';
import {
  ALLOW_RECEIVER,
  type Receiver,
  startReceiver,
  verified,
} from '../support/webhook-receiver.js';
import { type Figure, percentile } from './figures.js';
import { cpuMeter, memoryMibOf, sumOf } from './meters.js';
import { createRivals } from './peer.js';
import { createCustomer, type Customer } from './soak-load.js';

const ORGANIZATIONS = 4;
/** The first is the warm-up. The second is compared with the last. */
const WINDOWS = 5;
const AT_MOST = 1.15;
const DELIVERED_WITHIN_SECONDS = 60;
const MIB = 2 ** 20;

/** Answers a function that checks and drops what has come, and answers every event so far. */
function eventReader(receiver: Receiver, customers: Customer[]) {
  const events = new Set<string>();
  return () => {
    for (const request of receiver.received.splice(0)) {
      const { webhookSecret } = customers[Number(request.path.slice(1))]!;
      const { type, data } = verified(request, webhookSecret);
      events.add(`${type} ${data.id}`);
    }
    return events;
  };
}

async function assertNothingLost(stack: Stack, customers: Customer[], events: () => Set<string>) {
  for (const { tenant, sent } of customers) {
    const outcomes = await stack.sql(
      'SELECT status, count(*)::integer FROM signatures WHERE workspace_id = $1 GROUP BY status',
      [tenant.workspaceId],
    );
    assert.deepEqual(outcomes, [{ status: 'DONE', count: sent.signatures }]);
    const yesterday = new Date(Date.now() - 86_400_000).toISOString().slice(0, 10);
    const today = new Date().toISOString().slice(0, 10);
    const usage = await tenant.get(`/v1/usage?from=${yesterday}&to=${today}`);
    assert.equal(usage.body.signatures, sent.signatures);
  }
  const due = await stack.sql<{ event: string }>(
    `SELECT 'signature.completed ' || id AS event FROM signatures
     UNION ALL SELECT 'signature_batch.completed ' || id FROM batches`,
  );
  assert.equal(due.length, sumOf(customers.map(({ sent }) => sent.signatures + sent.batches)));
  for (let waited = 0; events().size < due.length && waited < DELIVERED_WITHIN_SECONDS; waited++) {
    await sleep(1000);
  }
  const delivered = events();
  assert.equal(due.filter(({ event }) => !delivered.has(event)).length, 0, 'Events are missing.');
  assert.equal(delivered.size, due.length);
}

async function measure(stack: Stack, receiver: Receiver, minutes: number): Promise<Figure[]> {
  const { credential } = await createRivals();
  const customers: Customer[] = [];
  for (let index = 0; index < ORGANIZATIONS; index++) {
    customers.push(await createCustomer(stack, credential, `${receiver.url}${index}`));
  }
  const events = eventReader(receiver, customers);
  const metered = await cpuMeter(stack);
  const signedSoFar = () => sumOf(customers.map(({ sent }) => sent.signatures));
  const end = new AbortController();
  setMaxListeners(0, end.signal);

  async function watchWindow() {
    const [start, signedBefore] = [performance.now(), signedSoFar()];
    const memory = { api: [] as number[], worker: [] as number[] };
    const { cpuMs } = await metered(async () => {
      while (performance.now() - start < (minutes * 60_000) / WINDOWS) {
        await sleep(1000, undefined, { signal: end.signal });
        memory.api.push(memoryMibOf(stack.apis[0]!.pid, 'VmRSS'));
        memory.worker.push(memoryMibOf(stack.workers[0]!.pid, 'VmRSS'));
        events();
      }
    });
    const [wallMs, signatures] = [performance.now() - start, signedSoFar() - signedBefore];
    return {
      api: percentile(memory.api, 50),
      worker: percentile(memory.worker, 50),
      cpu: cpuMs / signatures,
      rate: (1000 * signatures) / wallMs,
      busy: (100 * cpuMs) / (wallMs * availableParallelism()),
    };
  }

  const windows: Awaited<ReturnType<typeof watchWindow>>[] = [];
  async function watch() {
    while (windows.length < WINDOWS) windows.push(await watchWindow());
    end.abort();
  }
  const loads = customers.map(({ run }, index) => run(index / ORGANIZATIONS, end.signal));
  await Promise.all([watch(), ...loads]).finally(() => end.abort());
  await assertNothingLost(stack, customers, events);

  const [{ bytes }] = await stack.sql(
    `SELECT (pg_current_wal_lsn() - '0/0' + pg_database_size(current_database()))::float AS bytes`,
  );
  const [early, last] = [windows[1]!, windows.at(-1)!];
  const flat = (name: string, of: keyof typeof last, unit: Figure['unit']): Figure[] => [
    { name: `${name}, early`, value: early[of], unit },
    { name: `${name}, last`, value: last[of], unit },
    { name: `${name}, ratio`, value: last[of] / early[of], unit: 'times', atMost: AT_MOST },
  ];
  return [
    {
      name: `signed, of ${signedSoFar().toLocaleString('en')} in all`,
      value: last.rate,
      unit: '/s',
    },
    { name: 'machine busy', value: last.busy, unit: '%' },
    { name: 'tables and WAL written', value: bytes / MIB, unit: 'MiB' },
    ...flat("the API's memory", 'api', 'MiB'),
    ...flat("the worker's memory", 'worker', 'MiB'),
    ...flat('CPU for each signature', 'cpu', 'ms'),
  ];
}

/** Whether memory and cost stay flat under a steady, mixed load, and nothing is lost meanwhile. */
export async function measureSoak(minutes: number) {
  const receiver = await startReceiver();
  try {
    const stack = await startStack({ env: ALLOW_RECEIVER });
    return await measure(stack, receiver, minutes).finally(() => stack.stop());
  } finally {
    receiver.close();
  }
}
