import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PdfRejected } from '#pdf';
import type { CmsBuilder } from '#pki';
import { qpdfRewrite } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';
import { signPdf } from '../support/sign-pdf.js';

/** Far above what any of these small files needs: they catch a runaway, not a slowdown. */
const MAX_CPU_MS = 1000;
const MAX_ADDED_MIB = 256;
const TOKENS = '<< >> [ ] ( ) < > / % \\ # R obj stream null -1 0 1.5 99999999999 1e999'.split(' ');

/** No key is needed: only the reading and writing of the PDF are under test. */
const cms: CmsBuilder = {
  maxSize: 32,
  build: (digest, sign) => sign({ digestAlgorithm: 'SHA-256', digest }),
};

async function tailFor(input: Buffer) {
  const start = process.cpuUsage();
  try {
    const options = { signingTime: new Date(0), password: 'user' };
    return await signPdf(input, options, cms, ({ digest }) => Promise.resolve(digest));
  } finally {
    const { user, system } = process.cpuUsage(start);
    expect((user + system) / 1000, 'milliseconds of CPU').toBeLessThan(MAX_CPU_MS);
  }
}

const peakMib = () => process.resourceUsage().maxRSS / 1024;
const encrypted = (method: string) =>
  `--allow-weak-crypto --static-aes-iv --encrypt user owner ${method} --`;

const mutation = fc.record({
  place: fc.noBias(fc.nat()),
  kind: fc.constantFrom('overwrite', 'overwrite', 'overwrite', 'overwrite', 'insert', 'delete'),
  bytes: fc.oneof(
    fc.uint8Array({ minLength: 1, maxLength: 3 }),
    fc.constantFrom(...TOKENS).map((token) => Buffer.from(token)),
    fc.nat(12).map((number) => Buffer.from(String(number))),
  ),
});

it.each([
  ['--object-streams=disable', 3000],
  ['--object-streams=generate', 3000],
  ['--object-streams=generate --compress-streams=n', 3000],
  ['--linearize', 3000],
  [encrypted('40'), 1000],
  [`${encrypted('128 --use-aes=n')} --object-streams=generate --compress-streams=n`, 1000],
  [`${encrypted('128 --use-aes=y')} --object-streams=generate`, 1000],
  [encrypted('256 --force-R5'), 1000],
  [`${encrypted('256')} --object-streams=generate`, 100],
])('signs or refuses any mutation of a signed file from qpdf %s', async (options, runs) => {
  const peakBefore = peakMib();
  const sample = samplePdf({ text: 'Mutated', pages: 2 });
  const unsigned = await qpdfRewrite(sample, ['--static-id', ...options.split(' ')]);
  const original = Buffer.concat([unsigned, await tailFor(unsigned)]);
  let refused = 0;

  await fc.assert(
    fc.asyncProperty(fc.array(mutation, { minLength: 1, maxLength: 3 }), async (mutations) => {
      const input = mutations.reduce((file, { place, kind, bytes }) => {
        const at = place % file.length;
        const rest = file.subarray(kind === 'insert' ? at : at + bytes.length);
        return Buffer.concat([file.subarray(0, at), ...(kind === 'delete' ? [] : [bytes]), rest]);
      }, original);
      let tail;
      try {
        tail = await tailFor(input);
      } catch (error) {
        expect(error).toBeInstanceOf(PdfRejected);
        refused++;
        return;
      }
      // What was signed can be read, and signed, again.
      expect((await tailFor(Buffer.concat([input, tail]))).includes('/ByteRange')).toBe(true);
    }),
    { seed: 32_000, numRuns: runs },
  );
  expect(refused).toBeGreaterThan(runs / 10);
  expect(runs - refused).toBeGreaterThan(runs / 10);
  expect(peakMib() - peakBefore, 'MiB added').toBeLessThan(MAX_ADDED_MIB);
});
