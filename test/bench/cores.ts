import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { createTenant, operatorOf } from '../support/api-client.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { type Figure, millisecondsOf } from './figures.js';
import { ROOMY_LIMITS } from './integration.js';
import { cpuMeter, sumOf } from './meters.js';
import { createRivals } from './peer.js';

const CORES = availableParallelism();
const BATCH = 50;
const BACKLOG = 1000 * CORES;
/** On 2 cores, the default. */
const CAPACITY = Math.min(1000, 16 * CORES);
const ROUNDS = 3;
const POLL_MS = { least: 5, most: 200 };
const DRAIN_WITHIN_MS = 300_000;

type Round = { wallMs: number; cpuMs: number };

/** Answers a function that builds a backlog while the signer is paused, and times its draining. */
async function drainerOf(stack: Stack, credential: object) {
  const limits = { ...ROOMY_LIMITS, backlog: BACKLOG };
  const tenant = await createTenant(stack, { credential, limits });
  const metered = await cpuMeter(stack);
  const turn = async (action: 'pause' | 'resume') => {
    const { status } = await operatorOf(stack).post(`/admin/v1/signers/software/${action}`);
    assert.equal(status, 200);
  };
  const usage = `/v1/usage?from=${new Date().toISOString().slice(0, 10)}`;
  let sent = 0;

  async function untilSigned() {
    const start = performance.now();
    for (let left; (left = sent - (await tenant.get(usage)).body.signatures) > 0;) {
      const elapsedMs = performance.now() - start;
      assert(elapsedMs < DRAIN_WITHIN_MS, 'Not every signature was made.');
      // Looks more often towards the end, or the wait for the last look would count as idle time.
      const leftMs = (elapsedMs * left) / (BACKLOG - left);
      await sleep(Math.max(POLL_MS.least, Math.min(POLL_MS.most, leftMs / 2)));
    }
  }

  return async (): Promise<Round> => {
    await turn('pause');
    for (const end = sent + BACKLOG; sent < end; sent += BATCH) {
      const documents = Array.from({ length: BATCH }, () => ({
        content: samplePdf({ size: 18_000 }).toString('base64'),
      }));
      const batch = { documents, priority: 'interactive' };
      assert.equal((await tenant.post('/v1/signature-batches', batch)).status, 202);
    }
    await turn('resume');
    const { result: wallMs, cpuMs, parts } = await metered(() => millisecondsOf(untilSigned));
    return { wallMs, cpuMs: cpuMs - parts.api };
  };
}

/** How much of the machine one worker can use, with a process on each core and with one in all. */
export async function measureCores(): Promise<Figure[]> {
  const { credential } = await createRivals();
  const env = { QGW_SIGNERS: JSON.stringify([{ name: 'software', capacity: CAPACITY }]) };
  const stacks: Stack[] = [];
  try {
    const sides = [];
    for (const processes of ['1', 'auto']) {
      stacks.push(await startStack({ env: { ...env, QGW_WORKER_PROCESSES: processes } }));
      const drain = await drainerOf(stacks.at(-1)!, credential);
      // The warm-up.
      await drain();
      sides.push({ drain, rounds: [] as Round[] });
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const { drain, rounds } of round % 2 ? sides : sides.toReversed()) {
        rounds.push(await drain());
      }
    }
    const [one, auto] = sides.map(({ rounds }) => {
      const wallMs = sumOf(rounds.map((each) => each.wallMs));
      const cpuMs = sumOf(rounds.map((each) => each.cpuMs));
      return { busy: (100 * cpuMs) / (CORES * wallMs), rate: (1000 * ROUNDS * BACKLOG) / wallMs };
    });
    return [
      { name: 'one process: machine busy', value: one!.busy, unit: '%' },
      { name: 'one process: signed', value: one!.rate, unit: '/s' },
      { name: `${CORES} processes: machine busy`, value: auto!.busy, unit: '%', atLeast: 85 },
      { name: `${CORES} processes: signed`, value: auto!.rate, unit: '/s' },
      { name: 'rate, to one process', value: auto!.rate / one!.rate, unit: 'times' },
    ];
  } finally {
    await Promise.all(stacks.map((stack) => stack.stop()));
  }
}
