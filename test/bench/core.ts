import assert from 'node:assert/strict';
import { createPrivateKey, sign, X509Certificate } from 'node:crypto';
import { freeBytes } from '#data';
import { createCmsBuilder, signWithKey } from '#pki';
import { pdfsig } from '../support/pdf-validators.js';
import { signPdf } from '../support/sign-pdf.js';
import { newDocuments } from './documents.js';
import type { Figure } from './figures.js';
import { createRivals, ownCpuMsOf } from './peer.js';

const SIZES = [
  { name: '18 KB', size: 18_000, documentsPerRound: 200 },
  { name: '1 MB', size: 1_000_000, documentsPerRound: 20 },
  { name: '20 MB', size: 20_000_000, documentsPerRound: 1 },
];
/** The compiler works in threads of this process, and has settled after some thousand documents. */
const WARM_UP_ROUNDS = 40;
const ROUNDS = 40;

/** The CPU time of making a PDF's signature, against the least that any signer must do. */
export async function measureCore() {
  const { identity } = await createRivals();
  const key = createPrivateKey(identity.privateKeyPem);
  const pems = identity.chainPem.split(/(?=-----BEGIN)/);
  const cms = createCmsBuilder(pems.map((pem) => new X509Certificate(pem).raw));
  const signByKey = signWithKey(key);
  const sides = {
    floor: (pdf: Buffer) => sign('sha256', pdf, key),
    ours: (pdf: Buffer) => signPdf(pdf, { signingTime: new Date() }, cms, signByKey),
  };

  /** The two take turns to go first: that one pays for reading the documents into the cache. */
  async function cpuMsOf(rounds: number, { size, documentsPerRound }: (typeof SIZES)[number]) {
    const each = { floor: 0, ours: 0 };
    for (let round = 0; round < rounds; round++) {
      const pdfs = newDocuments(documentsPerRound, size);
      const order = ['floor', 'ours'] as const;
      for (const side of round % 2 ? order : order.toReversed()) {
        const cpuMs = await ownCpuMsOf(async () => {
          for (const pdf of pdfs) await sides[side](pdf);
        });
        each[side] += cpuMs / (rounds * documentsPerRound);
      }
      pdfs.forEach(freeBytes);
    }
    return each;
  }

  const figures: Figure[] = [];
  for (const workload of SIZES) {
    const { name, size } = workload;
    const sample = newDocuments(1, size)[0]!;
    const verdicts = await pdfsig(Buffer.concat([sample, await sides.ours(sample)]));
    assert.deepEqual(
      verdicts.map(({ valid, coversWholeFile }) => valid && coversWholeFile),
      [true],
    );
    await cpuMsOf(WARM_UP_ROUNDS, workload);
    const { floor, ours } = await cpuMsOf(ROUNDS, workload);
    figures.push(
      { name: `${name}: one hash and one key operation`, value: floor, unit: 'ms' },
      { name: `${name}: our core`, value: ours, unit: 'ms' },
      { name: `${name}: ratio`, value: ours / floor, unit: 'times', atMost: 1.5 },
    );
  }
  return figures;
}
