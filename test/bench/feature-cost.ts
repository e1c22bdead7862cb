import assert from 'node:assert/strict';
import { samplePng } from '../support/sample-images.js';
import { type DevService, startDev } from './dev-service.js';
import { newDocuments } from './documents.js';
import type { Figure } from './figures.js';
import { Integration, repeatFor } from './integration.js';
import { cpuMsOf, sumOf } from './meters.js';

const PDF_BYTES = 18_000;
const CALLERS = 32;
/** A number and not a time, since V8 optimizes code by how often it has run. */
const WARM_UP_CALLS = 2000;
/** A feature and the plain signature take turns, so that a change in the machine's speed hits both. */
const ROUNDS = 3;
const FILES_TO_VERIFY = 64;
const BOX = { page: 1, x: 20, y: 20, width: 200, height: 60 };
const LOGO = { width: 1200, height: 400 };

type Call = () => Promise<unknown>;

interface Feature {
  name: string;
  atMost: number;
  prepare(client: Integration, dev: DevService): Promise<Call>;
}

const newPdf = () => newDocuments(1, PDF_BYTES)[0]!;

/** Coloured waves on a transparent ground, which compress about as well as lettering does. */
function logo() {
  const rowBytes = 1 + 4 * LOGO.width;
  const rows = Buffer.alloc(rowBytes * LOGO.height);
  for (let y = 0; y < LOGO.height; y++) {
    for (let x = 0; x < LOGO.width; x++) {
      const ink = Math.min(1, Math.max(0, 8 * Math.sin(x / 17 + 3 * Math.sin(y / 41))));
      rows.set([20, 60 + x / 10, 160, 255 * ink], y * rowBytes + 1 + 4 * x);
    }
  }
  return samplePng({ colourType: 6, size: [LOGO.width, LOGO.height], rows });
}

async function validLevelOf(client: Integration, file: Buffer) {
  const { verdict, signatures } = await client.verify(file);
  assert.equal(verdict, 'VALID');
  return signatures[0].level;
}

async function signing(client: Integration, options: { level?: string; [name: string]: unknown }) {
  const sign = () => client.signAsJson(newPdf(), options);
  assert.equal(await validLevelOf(client, await sign()), options.level ?? 'B');
  return sign;
}

async function verifying(client: Integration, level: string) {
  const files: Buffer[] = [];
  while (files.length < FILES_TO_VERIFY) files.push(await client.signAsJson(newPdf(), { level }));
  let calls = 0;
  return async () => {
    assert.equal(await validLevelOf(client, files[calls++ % files.length]!), level);
  };
}

/** By the name that `--feature` takes. */
export const FEATURES: Record<string, Feature> = {
  text: {
    name: 'visible, with text',
    atMost: 1.6,
    prepare: (client) =>
      signing(client, { appearance: { ...BOX, text: 'Signed by {signer}\n{date}' } }),
  },
  logo: {
    name: "visible, with a template's logo",
    atMost: 1.6,
    async prepare(client, { tenant }) {
      const appearance = { ...BOX, image: logo().toString('base64') };
      const { id } = await tenant.create('/v1/templates', { name: 'Logo', appearance });
      return signing(client, { templateId: id });
    },
  },
  t: { name: 'level T', atMost: 1.8, prepare: (client) => signing(client, { level: 'T' }) },
  lt: { name: 'level LT', atMost: 2.2, prepare: (client) => signing(client, { level: 'LT' }) },
  lta: { name: 'level LTA', atMost: 2.8, prepare: (client) => signing(client, { level: 'LTA' }) },
  'verify-b': { name: 'verifying B', atMost: 1.3, prepare: (client) => verifying(client, 'B') },
  'verify-lta': {
    name: 'verifying LTA',
    atMost: 2.5,
    prepare: (client) => verifying(client, 'LTA'),
  },
};

async function warmUp(call: Call) {
  for (let calls = 0; calls < WARM_UP_CALLS;) calls += await repeatFor(1, CALLERS, call);
}

/** The CPU time of each call, in all of the service's processes, over rounds that take turns. */
async function cpuMsPerCall({ pid }: DevService, calls: Call[], seconds: number) {
  const rounds = calls.map(() => ({ cpuMs: [] as number[], calls: [] as number[] }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, call] of calls.entries()) {
      const before = cpuMsOf(pid);
      rounds[index]!.calls.push(await repeatFor(seconds, CALLERS, call));
      rounds[index]!.cpuMs.push(cpuMsOf(pid) - before);
    }
  }
  return rounds.map((each) => sumOf(each.cpuMs) / sumOf(each.calls));
}

async function measure(dev: DevService, features: Feature[], seconds: number) {
  const client = new Integration(dev.tenant);
  const plain = await signing(client, {});
  await warmUp(plain);
  const figures: Figure[] = [];
  for (const feature of features) {
    const { name, atMost } = feature;
    const call = await feature.prepare(client, dev);
    await warmUp(call);
    const [ownMs, plainMs] = (await cpuMsPerCall(dev, [call, plain], seconds)) as [number, number];
    figures.push(
      { name: `${name}: in plain signatures`, value: ownMs / plainMs, unit: 'times', atMost },
      { name: '  its CPU', value: ownMs, unit: 'ms' },
      { name: "  a plain signature's CPU", value: plainMs, unit: 'ms' },
    );
  }
  await client.close();
  return figures;
}

/** The CPU time of each feature through `quillgate dev`, against a plain signature's. */
export async function measureFeatureCost(names: string[], roundSeconds: number) {
  const dev = await startDev();
  const features = names.map((name) => FEATURES[name]!);
  return measure(dev, features, roundSeconds).finally(() => dev.stop());
}
