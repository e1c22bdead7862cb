import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ApiClient, ASYNC, createTenant } from '../support/api-client.js';
import { type CscStandIn, startCscStandIn } from '../support/csc-stand-in.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { newDocuments } from './documents.js';
import { type Figure, millisecondsOf, percentile } from './figures.js';
import { Integration } from './integration.js';

const SIGNER = 'remote';
const CALL_MS = 100;
const CAPACITY = 4;
const WARM_UP_SIGNATURES = 1000;
export const SAMPLES = 100;
const FLOOD_BACKLOG = 1000;
/** A quarter more than the signer can do. */
const FLOOD_PER_SECOND = 50;
const PDF_BYTES = 18_000;

const pdf = () => samplePdf({ size: PDF_BYTES });

/** A new organization, as a client of each API process. */
async function organization(stack: Stack, provider: CscStandIn) {
  const remote = await provider.addCredential();
  const tenant = await createTenant(stack, { credential: remote.body(SIGNER) });
  return stack.apis.map((api) => tenant.at(api));
}

async function warmUp(clients: ApiClient[]) {
  const callers = [...clients, ...clients, ...clients, ...clients];
  await Promise.all(
    callers.map(async (client) => {
      for (let count = 0; count < WARM_UP_SIGNATURES / callers.length; count++) {
        assert.equal((await client.sign(pdf())).status, 200);
      }
    }),
  );
}

/** One call at a time. The random gaps keep it from falling into step with the flood's calls. */
async function quietLatencies(clients: ApiClient[], samples: number) {
  const latencies = [];
  for (let count = 0; count < samples; count++) {
    await sleep(Math.random() * 2 * CALL_MS);
    const client = clients[count % clients.length]!;
    const document = pdf();
    latencies.push(
      await millisecondsOf(async () => assert.equal((await client.sign(document)).status, 200)),
    );
  }
  return latencies;
}

/** Builds a backlog in the quiet organization's own lane, and adds to it for as long as `work` runs. */
async function duringFlood<Result>(clients: ApiClient[], work: () => Promise<Result>) {
  for (let sent = 0; sent < FLOOD_BACKLOG; sent += 50) {
    const documents = Array.from({ length: 50 }, () => ({ content: pdf().toString('base64') }));
    const batch = { documents, priority: 'interactive' };
    assert.equal((await clients[0]!.post('/v1/signature-batches', batch)).status, 202);
  }
  const statuses: Promise<unknown>[] = [];
  // The provider runs in this process too, so a costly client would delay its answers.
  const senders = clients.map((client) => new Integration(client));
  const headers = { ...ASYNC, 'Idempotency-Key': undefined };
  const timer = setInterval(() => {
    const body = `{"document":{"content":"${newDocuments(1, PDF_BYTES)[0]!.toString('base64')}"}}`;
    const sender = senders[statuses.length % senders.length]!;
    statuses.push(sender.call(202, '/v1/signatures', body, headers).then(() => 202, String));
  }, 1000 / FLOOD_PER_SECOND);
  const result = await work().finally(() => clearInterval(timer));
  assert.deepEqual(new Set(await Promise.all(statuses)), new Set([202]));
  await Promise.all(senders.map((sender) => sender.close()));
  return result;
}

/** The share of the capacity that open signing calls took up, by the provider's own records. */
function busyPercent({ calls }: CscStandIn, from: number, to: number) {
  const openMs = calls.reduce(
    (sum, { startedAt, endedAt = to }) =>
      sum + Math.max(0, Math.min(endedAt, to) - Math.max(startedAt, from)),
    0,
  );
  return (100 * openMs) / (CAPACITY * (to - from));
}

async function measure(stack: Stack, provider: CscStandIn, samples: number): Promise<Figure[]> {
  const quiet = await organization(stack, provider);
  const neighbour = await organization(stack, provider);
  await warmUp(neighbour);
  provider.delayMs = CALL_MS;

  const idle = await quietLatencies(quiet, samples);
  const { flooded, busy } = await duringFlood(neighbour, async () => {
    const from = Date.now();
    const flooded = await quietLatencies(quiet, samples);
    return { flooded, busy: busyPercent(provider, from, Date.now()) };
  });
  assert.equal(provider.maxOpen, CAPACITY);
  assert.equal(provider.callsPerHash.size, provider.calls.length);

  const [idleP90, floodedP90] = [percentile(idle, 90), percentile(flooded, 90)];
  return [
    { name: 'quiet p90, idle', value: idleP90, unit: 'ms' },
    { name: 'quiet p90, beside a flood', value: floodedP90, unit: 'ms' },
    { name: 'quiet p90, ratio', value: floodedP90 / idleP90, unit: 'times', atMost: 2 },
    { name: 'signer busy', value: busy, unit: '%', atLeast: 90 },
  ];
}

/** What a neighbour's flood costs a quiet organization, and how full it keeps the signer. */
export async function measureFairness(samples: number) {
  const provider = await startCscStandIn();
  const signers = [{ name: SIGNER, kind: 'csc', url: provider.url, capacity: CAPACITY }];
  const env = { QGW_SIGNERS: JSON.stringify(signers) };
  try {
    const stack = await startStack({ apis: 2, workers: 2, env });
    return await measure(stack, provider, samples).finally(() => stack.stop());
  } finally {
    await provider.close();
  }
}
