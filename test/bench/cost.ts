import assert from 'node:assert/strict';
import { createTenant } from '../support/api-client.js';
import { pdfsig } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { type Stack, startStack } from '../support/stack.js';
import { type Figure, millisecondsOf, percentile } from './figures.js';
import { Integration, repeatFor, ROOMY_LIMITS } from './integration.js';
import { type CpuMs, cpuMeter, sumOf } from './meters.js';
import { createRivals, ownCpuMsOf } from './peer.js';

const SMALL = 18_000;
const SCAN = 1_000_000;
const BATCH = 50;
const WARM_UP_SECONDS = 6;
/** We and the peer take turns, so that a change in the machine's speed hits both. */
const ROUNDS = 3;
const ROUND_SECONDS = 4;
const IDLE_CALLS = 200;

interface Workload {
  name: string;
  size: number;
  callers: number;
  documentsPerCall: number;
  peerDocuments: number;
  atLeast?: number;
  /** Answers a function that gives the first document's signed file. */
  call(client: Integration, pdfs: Buffer[]): Promise<() => Buffer | Promise<Buffer>>;
}

const inHand = (file: Buffer) => () => file;
const BATCHES = { size: SMALL, callers: 4, documentsPerCall: BATCH, peerDocuments: 200 };

const WORKLOADS: Workload[] = [
  {
    name: 'single calls',
    size: SMALL,
    callers: 32,
    documentsPerCall: 1,
    peerDocuments: 200,
    atLeast: 1,
    call: async (client, [pdf]) => inHand(await client.signAsJson(pdf!)),
  },
  {
    ...BATCHES,
    name: 'batches',
    atLeast: 2,
    async call(client, pdfs) {
      const [id] = await client.signBatch(pdfs);
      return () => client.download(id!);
    },
  },
  {
    ...BATCHES,
    name: 'batches, each file downloaded',
    async call(client, pdfs) {
      const ids = await client.signBatch(pdfs);
      return inHand((await Promise.all(ids.map((id) => client.download(id))))[0]!);
    },
  },
  {
    name: '1 MB scans',
    size: SCAN,
    callers: 32,
    documentsPerCall: 1,
    peerDocuments: 50,
    atLeast: 0.6,
    call: async (client, [pdf]) => inHand(await client.signAsForm(pdf!)),
  },
];

const documents = (count: number, size: number) =>
  Array.from({ length: count }, () => samplePdf({ size }));

async function assertSigned(pdf: Buffer, file: Buffer) {
  assert(file.subarray(0, pdf.length).equals(pdf));
  const verdicts = (await pdfsig(file)).map(
    ({ valid, coversWholeFile }) => valid && coversWholeFile,
  );
  assert.deepEqual(verdicts, [true]);
}

async function measure(stack: Stack): Promise<Figure[]> {
  const { credential, signByPeer } = await createRivals();
  const client = new Integration(await createTenant(stack, { credential, limits: ROOMY_LIMITS }));
  const metered = await cpuMeter(stack);

  async function ourRound(workload: Workload, seconds: number) {
    const { callers, documentsPerCall, size } = workload;
    let checkLast!: () => Promise<void>;
    const start = performance.now();
    const { result: calls, ...used } = await metered(() =>
      repeatFor(seconds, callers, async () => {
        const pdfs = documents(documentsPerCall, size);
        const file = await workload.call(client, pdfs);
        checkLast = async () => assertSigned(pdfs[0]!, await file());
      }),
    );
    const wallMs = performance.now() - start;
    await checkLast();
    return { ...used, wallMs, signatures: calls * documentsPerCall };
  }

  async function peerRound({ peerDocuments, size }: Workload) {
    const pdfs = documents(peerDocuments, size);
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
    const ours: Awaited<ReturnType<typeof ourRound>>[] = [];
    const peers: number[] = [];
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await ourRound(workload, ROUND_SECONDS));
      peers.push(await peerRound(workload));
    }
    const each = (of: (round: (typeof ours)[number]) => number) =>
      sumOf(ours.map(of)) / sumOf(ours.map(({ signatures }) => signatures));
    const [ourMs, peerMs] = [each(({ cpuMs }) => cpuMs), sumOf(peers) / ROUNDS];
    const { name, atLeast } = workload;
    return [
      { name: `${name}: the library's CPU`, value: peerMs, unit: 'ms' },
      { name: `${name}: our CPU`, value: ourMs, unit: 'ms' },
      ...(Object.keys(ours[0]!.parts) as (keyof CpuMs)[]).map((part): Figure => ({
        name: `  ${part}`,
        value: each(({ parts }) => parts[part]),
        unit: 'ms',
      })),
      { name: `${name}: signed`, value: 1000 / each(({ wallMs }) => wallMs), unit: '/s' },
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
  for (const pdf of documents(IDLE_CALLS, SMALL)) {
    latencies.push(await millisecondsOf(() => client.signAsJson(pdf)));
  }
  await client.close();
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
