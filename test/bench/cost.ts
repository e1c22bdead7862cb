import assert from 'node:assert/strict';
import { freeBytes } from '#data';
import { createTenant } from '../support/api-client.js';
import { pdfsig } from '../support/pdf-validators.js';
import type { Stack } from '../support/stack.js';
import { newDocuments } from './documents.js';
import { type Figure, millisecondsOf, percentile } from './figures.js';
import { Integration, repeatFor, ROOMY_LIMITS } from './integration.js';
import { cpuMeter, sumOf } from './meters.js';
import { createRivals, ownCpuMsOf } from './peer.js';
import { onStackWith, type Store } from './stores.js';

const SMALL = 18_000;
const BATCH = 50;
const ORGANIZATIONS = 64;
const WARM_UP_ROUNDS = 2.5;
/** We and the peer take turns, so that a change in the machine's speed hits both. */
const ROUNDS = 3;
const IDLE_CALLS = 200;

/** A signed file, or the id to download it by. */
type Signed = Buffer | string;

interface Workload {
  name: string;
  store: Store;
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
  store: 'postgres',
  size: SMALL,
  callers: 32,
  documentsPerCall: 1,
  peerDocuments: 200,
  call: (client, [pdf]) => client.signAsJson(pdf!),
};
const BATCHES = { ...SINGLE_CALLS, callers: 4, documentsPerCall: BATCH };
const SCANS: Omit<Workload, 'name'> = {
  ...SINGLE_CALLS,
  size: 1_000_000,
  peerDocuments: 50,
  call: (client, [pdf]) => client.signAsForm(pdf!),
};
const LARGE_SCANS = { ...SCANS, size: 20_000_000, callers: 4, peerDocuments: 5 };

/** By the name that `--row` takes. */
const WORKLOADS: Record<string, Workload> = {
  single: { ...SINGLE_CALLS, name: 'single calls', atLeast: 1.25 },
  organizations: {
    ...SINGLE_CALLS,
    name: `single calls of ${ORGANIZATIONS} organizations`,
    callers: ORGANIZATIONS,
    organizations: ORGANIZATIONS,
    atLeast: 1,
  },
  batches: {
    ...BATCHES,
    name: 'batches',
    atLeast: 3,
    call: async (client, pdfs) => (await client.signBatch(pdfs))[0]!,
  },
  downloads: {
    ...BATCHES,
    name: 'batches, each file downloaded',
    async call(client, pdfs) {
      const ids = await client.signBatch(pdfs);
      return (await Promise.all(ids.map((id) => client.download(id))))[0]!;
    },
  },
  '1mb-postgres': { ...SCANS, name: '1 MB in Postgres', atLeast: 0.5 },
  '1mb-folder': { ...SCANS, name: '1 MB in a folder', store: 'folder', atLeast: 0.8 },
  '1mb-bucket': { ...SCANS, name: '1 MB in a bucket', store: 'bucket' },
  '20mb-postgres': { ...LARGE_SCANS, name: '20 MB in Postgres' },
  '20mb-folder': { ...LARGE_SCANS, name: '20 MB in a folder', store: 'folder', atLeast: 1 },
  '20mb-bucket': { ...LARGE_SCANS, name: '20 MB in a bucket', store: 'bucket' },
};
export const COST_ROWS = Object.keys(WORKLOADS);

async function assertSigned(pdf: Buffer, file: Buffer) {
  assert(file.subarray(0, pdf.length).equals(pdf));
  const verdicts = (await pdfsig(file)).map(
    ({ valid, coversWholeFile }) => valid && coversWholeFile,
  );
  assert.deepEqual(verdicts, [true]);
}

async function measure(
  stack: Stack,
  workloads: Workload[],
  roundSeconds: number,
): Promise<Figure[]> {
  const { credential, signByPeer } = await createRivals();
  const clients: Integration[] = [];
  while (workloads.some(({ organizations = 1 }) => clients.length < organizations)) {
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
    await ourRound(workload, WARM_UP_ROUNDS * roundSeconds);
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
        rounds.push(await ourRound(workload, roundSeconds));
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

  async function oneCaller(): Promise<Figure> {
    const latencies = [];
    for (const pdf of newDocuments(IDLE_CALLS, SMALL)) {
      latencies.push(await millisecondsOf(() => client.signAsJson(pdf)));
    }
    return { name: 'one caller alone: median', value: percentile(latencies, 50), unit: 'ms' };
  }

  const figures: Figure[] = [];
  for (const workload of workloads) {
    figures.push(...(await compare(workload)));
    if (workload === WORKLOADS.single) figures.push(await oneCaller());
  }
  for (const each of clients) await each.close();
  return figures;
}

/** The CPU time of a signature through the whole service, against a call of the peer library. */
export async function measureCost(rows: string[], roundSeconds: number) {
  const workloads = rows.map((row) => WORKLOADS[row]!);
  const figures: Figure[] = [];
  for (const store of new Set(workloads.map((each) => each.store))) {
    const due = workloads.filter((each) => each.store === store);
    figures.push(...(await onStackWith(store, (stack) => measure(stack, due, roundSeconds))));
  }
  return figures;
}
