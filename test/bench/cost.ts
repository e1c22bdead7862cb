import assert from 'node:assert/strict';
import { freeBytes } from '#data';
import { createTenant } from '../support/api-client.js';
import { pdfsig } from '../support/pdf-validators.js';
import { type Stack, startStack } from '../support/stack.js';
import { newDocuments } from './documents.js';
import { type Figure, millisecondsOf, percentile } from './figures.js';
import { Integration, repeatFor, ROOMY_LIMITS } from './integration.js';
import { cpuMeter, sumOf } from './meters.js';
import { createRivals, ownCpuMsOf } from './peer.js';

const SMALL = 18_000;
const SCAN = 1_000_000;
const BATCH = 50;
const ORGANIZATIONS = 32;
const WARM_UP_SECONDS = 10;
/** We and the peer take turns, so that a change in the machine's speed hits both. */
const ROUNDS = 3;
const ROUND_SECONDS = 4;
const IDLE_CALLS = 200;

/** A signed file, or the id to download it by. */
type Signed = Buffer | string;

interface Workload {
  name: string;
  size: number;
  callers: number;
  /** The callers are spread over so many organizations, or else all of one. */
  organizations?: number;
  documentsPerCall: number;
  peerDocuments: number;
  atLeast?: number;
  /** Answers the first document's. */
  call(client: Integration, pdfs: Buffer[]): Promise<Signed>;
}

const SINGLE_CALLS: Omit<Workload, 'name'> = {
  size: SMALL,
  callers: 32,
  documentsPerCall: 1,
  peerDocuments: 200,
  call: (client, [pdf]) => client.signAsJson(pdf!),
};
const BATCHES = { size: SMALL, callers: 4, documentsPerCall: BATCH, peerDocuments: 200 };

const WORKLOADS: Workload[] = [
  { ...SINGLE_CALLS, name: 'single calls', atLeast: 1 },
  { ...SINGLE_CALLS, name: 'single calls of 32 organizations', organizations: ORGANIZATIONS },
  {
    ...BATCHES,
    name: 'batches',
    atLeast: 2,
    call: async (client, pdfs) => (await client.signBatch(pdfs))[0]!,
  },
  {
    ...BATCHES,
    name: 'batches, each file downloaded',
    async call(client, pdfs) {
      const ids = await client.signBatch(pdfs);
      return (await Promise.all(ids.map((id) => client.download(id))))[0]!;
    },
  },
  {
    name: '1 MB scans',
    size: SCAN,
    callers: 32,
    documentsPerCall: 1,
    peerDocuments: 50,
    atLeast: 0.6,
    call: (client, [pdf]) => client.signAsForm(pdf!),
  },
];

async function assertSigned(pdf: Buffer, file: Buffer) {
  assert(file.subarray(0, pdf.length).equals(pdf));
  const verdicts = (await pdfsig(file)).map(
    ({ valid, coversWholeFile }) => valid && coversWholeFile,
  );
  assert.deepEqual(verdicts, [true]);
}

async function measure(stack: Stack): Promise<Figure[]> {
  const { credential, signByPeer } = await createRivals();
  const clients: Integration[] = [];
  while (clients.length < ORGANIZATIONS) {
    clients.push(new Integration(await createTenant(stack, { credential, limits: ROOMY_LIMITS })));
  }
  const client = clients[0]!;
  const metered = await cpuMeter(stack);

  async function ourRound(workload: Workload, seconds: number) {
    const { callers, documentsPerCall, size, organizations = 1 } = workload;
    let sample: { pdf: Buffer; file: Signed } | undefined;
    const start = performance.now();
    const calls = await repeatFor(seconds, callers, async (caller) => {
      const pdfs = newDocuments(documentsPerCall, size);
      const file = await workload.call(clients[caller % organizations]!, pdfs);
      // Else this process's collector would take a third of a core.
      for (const bytes of [sample?.pdf, sample?.file]) if (Buffer.isBuffer(bytes)) freeBytes(bytes);
      sample = { pdf: pdfs[0]!, file };
    });
    const wallMs = performance.now() - start;
    const { pdf, file } = sample!;
    await assertSigned(pdf, Buffer.isBuffer(file) ? file : await client.download(file));
    return { wallMs, signatures: calls * documentsPerCall };
  }

  async function peerRound({ peerDocuments, size }: Workload) {
    const pdfs = newDocuments(peerDocuments, size);
    let file!: Buffer;
    const cpuMs = await ownCpuMsOf(async () => {
      for (const pdf of pdfs) file = await signByPeer(pdf);
    });
    await assertSigned(pdfs.at(-1)!, file);
    return cpuMs / pdfs.length;
  }

  async function compare(workload: Workload): Promise<Figure[]> {
    await ourRound(workload, WARM_UP_SECONDS);
    await peerRound(workload);
    const peers: number[] = [];
    // Over the peer's rounds too, in which the service drains events and Postgres tidies up.
    const {
      result: ours,
      cpuMs,
      parts,
    } = await metered(async () => {
      const rounds = [];
      while (rounds.length < ROUNDS) {
        rounds.push(await ourRound(workload, ROUND_SECONDS));
        peers.push(await peerRound(workload));
      }
      return rounds;
    });
    const signatures = sumOf(ours.map((round) => round.signatures));
    const seconds = sumOf(ours.map(({ wallMs }) => wallMs)) / 1000;
    const [ourMs, peerMs] = [cpuMs / signatures, sumOf(peers) / ROUNDS];
    const { name, atLeast } = workload;
    return [
      { name: `${name}: the library's CPU`, value: peerMs, unit: 'ms' },
      { name: `${name}: our CPU`, value: ourMs, unit: 'ms' },
      ...Object.entries(parts).map(([part, ms]): Figure => ({
        name: `  ${part}`,
        value: ms / signatures,
        unit: 'ms',
      })),
      { name: `${name}: signed`, value: signatures / seconds, unit: '/s' },
      {
        name: `${name}: per CPU second, to the library`,
        value: peerMs / ourMs,
        unit: 'times',
        atLeast,
      },
    ];
  }

  const figures: Figure[] = [];
  for (const workload of WORKLOADS) figures.push(...(await compare(workload)));

  const latencies = [];
  for (const pdf of newDocuments(IDLE_CALLS, SMALL)) {
    latencies.push(await millisecondsOf(() => client.signAsJson(pdf)));
  }
  for (const each of clients) await each.close();
  return [
    ...figures,
    { name: 'one caller alone: median', value: percentile(latencies, 50), unit: 'ms' },
  ];
}

/** The CPU time of a signature through the whole service, against a call of the peer library. */
export async function measureCost() {
  const stack = await startStack();
  return measure(stack).finally(() => stack.stop());
}
