import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { on } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { createTenant, type Tenant } from '../support/api-client.js';
import { samplePdf } from '../support/sample-pdfs.js';
import type { Stack } from '../support/stack.js';
import { ALLOW_RECEIVER } from '../support/webhook-receiver.js';
import { besideDueDeliveries } from './due-deliveries.js';
import { type Figure, millisecondsOf, percentile } from './figures.js';
import type { Flood, Statuses } from './flood-client.js';
import { watchPeakMib } from './meters.js';
import { type Scenario, SCENARIOS } from './neighbour-floods.js';
import { onStackWith, type Store } from './stores.js';

export const STORES: Store[] = ['postgres', 'folder'];
export const SCENARIO_NAMES = [...Object.keys(SCENARIOS), 'deliveries'];

const WARM_UP_SIGNATURES = 3000;
const SAMPLE_MS = 3000;
const SIGNED_WITHIN_MS = 30_000;
const MEAN_GAP_MS = 15;
const PDF = samplePdf({ size: 18_000 });

/** One call at a time, for a few seconds and at least until `busy` has settled. */
async function quietP90(quiet: Tenant, busy?: Promise<unknown>) {
  const state = { isOver: false };
  const over = Promise.allSettled([busy, sleep(SAMPLE_MS)]).then(() => (state.isOver = true));
  const latencies = [];
  while (!state.isOver) {
    await sleep(Math.random() * 2 * MEAN_GAP_MS);
    latencies.push(
      await millisecondsOf(async () => assert.equal((await quiet.sign(PDF)).status, 200)),
    );
  }
  await over;
  return percentile(latencies, 90);
}

/** Answers a function that tells how far each process's memory has risen since. */
function watchMemory({ apis, workers }: Stack) {
  const peaks = { API: watchPeakMib(apis[0]!.pid), worker: watchPeakMib(workers[0]!.pid) };
  return (atMost?: number) =>
    Object.entries(peaks).map(([role, added]): Figure => ({
      name: `added to the ${role}`,
      value: added(),
      unit: 'MiB',
      atMost,
    }));
}

/** The quiet p90 during a flood. A flood that the service refused outright proves nothing. */
async function p90During(flood: Flood, quiet: Tenant, untilSigned: () => Promise<void>) {
  const client = fork(new URL('./flood-client.ts', import.meta.url), { serialization: 'advanced' });
  const messages = on(client, 'message', { close: ['exit'] });
  const next = async () => (await messages.next()).value[0];
  try {
    await next();
    client.send({ port: Number(new URL(quiet.url).port), flood });
    await next();
    const answered: Promise<Statuses> = next();
    if (flood.manner === 'repeat') setTimeout(() => client.send('stop'), SAMPLE_MS);
    const p90 = await quietP90(quiet, answered.then(untilSigned));
    const statuses = Object.keys(await answered).join();
    assert.match(statuses, flood.manner === 'repeat' ? /^20[02](,202|,429)*$/ : /^(20[02],?)+$/);
    return p90;
  } finally {
    client.kill();
  }
}

/** Leaves the next scenario an idle service. */
async function expireWaiting(stack: Stack) {
  await stack.sql('UPDATE backlog SET expires_at = now()');
  while ((await stack.sql(`SELECT FROM signatures WHERE status = 'WAIT_SIGN' LIMIT 1`)).length) {
    await sleep(100);
  }
}

async function signedForOthers(stack: Stack, { workspaceId }: Tenant) {
  const done = `SELECT FROM signatures WHERE status = 'DONE' AND workspace_id <> $1`;
  return (await stack.sql(done, [workspaceId])).length;
}

function ratioOf(flooded: number, idle: number): Figure {
  return { name: 'quiet p90, to idle', value: flooded / idle, unit: 'times', atMost: 3 };
}

async function besideFlood(stack: Stack, quiet: Tenant, idle: number, scenario: Scenario) {
  const flood = await scenario.prepare(stack);
  const added = watchMemory(stack);
  const { leastSigned = 0, mostAddedMib } = scenario;
  const signedBefore = await signedForOthers(stack, quiet);
  let [signed, tookMs] = [0, 0];
  const start = performance.now();
  const flooded = await p90During(flood, quiet, async () => {
    const end = performance.now() + SIGNED_WITHIN_MS;
    do {
      await sleep(100);
      signed = (await signedForOthers(stack, quiet)) - signedBefore;
    } while (signed < leastSigned && performance.now() < end);
    tookMs = performance.now() - start;
  });
  await expireWaiting(stack);
  const failed = `SELECT error FROM signatures WHERE error #>> '{details,reason}' <> 'expired'`;
  assert.deepEqual(await stack.sql(failed), []);
  const load: Figure = { name: 'signed meanwhile', value: signed, unit: '', atLeast: leastSigned };
  const took: Figure = { name: 'sent and signed in', value: tookMs, unit: 'ms' };
  return [ratioOf(flooded, idle), ...(leastSigned ? [load, took] : []), ...added(mostAddedMib)];
}

async function measure(stack: Stack, names: string[]) {
  const limits = { 'sign-key': 1_000_000, 'sign-org': 1_000_000 };
  const quiet = await createTenant(stack, { limits });
  for (let count = 0; count < WARM_UP_SIGNATURES; count += 8) {
    await Promise.all(Array.from({ length: 8 }, () => quiet.sign(PDF)));
  }
  // The lower of two, since a disturbed idle figure would flatter every ratio.
  const idle = Math.min(await quietP90(quiet), await quietP90(quiet));
  const figures: Figure[] = [{ name: 'quiet p90, idle', value: idle, unit: 'ms' }];

  for (const [name, scenario] of Object.entries(SCENARIOS)) {
    if (!names.includes(name)) continue;
    figures.push(...under(scenario.title, await besideFlood(stack, quiet, idle, scenario)));
  }
  // Last, since its backlog stays.
  if (names.includes('deliveries')) {
    const added = watchMemory(stack);
    const { result, eventMs } = await besideDueDeliveries(stack, quiet, () => quietP90(quiet));
    const event: Figure = { name: 'quiet event after', value: eventMs, unit: 'ms', atMost: 5000 };
    figures.push(...under('200,000 due deliveries', [event, ratioOf(result, idle), ...added()]));
  }
  return figures;
}

function under(heading: string, figures: Figure[]) {
  return figures.map((figure) => ({ ...figure, name: `${heading}: ${figure.name}` }));
}

/** What the heaviest things that a few organizations can do cost a quiet one. */
export async function measureNeighbours(stores: Store[], names: string[]) {
  const figures: Figure[] = [];
  for (const store of stores) {
    // Deliveries have no content, so one store is enough for them.
    const due = names.filter((name) => name !== 'deliveries' || store === stores.at(-1));
    if (due.length === 0) continue;
    const measured = await onStackWith(store, (stack) => measure(stack, due), ALLOW_RECEIVER);
    figures.push(...under(store, measured));
  }
  return figures;
}
