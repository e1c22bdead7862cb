import fc from 'fast-check';
import { expect, it } from 'vitest';
import { signPdf, type CmsBuilder } from '#ades';
import { PdfRejected } from '#pdf';
import { qpdfRewrite } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';

const RUNS = 3000;
const TOKENS = '<< >> [ ] ( ) < > / % \\ # R obj stream null -1 0 1.5 99999999999 1e999'.split(' ');

/** No key is needed: only the reading and writing of the PDF are under test. */
const cms: CmsBuilder = { maxSize: 32, build: (digest, sign) => sign({ digest }) };
const tailFor = (input: Buffer) =>
  signPdf(input, { signingTime: new Date(0) }, cms, ({ digest }) => Promise.resolve(digest));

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
  '--object-streams=disable',
  '--object-streams=generate',
  '--object-streams=generate --compress-streams=n',
  '--linearize',
])('signs or refuses any mutation of a signed file from qpdf %s', async (options) => {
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
    { seed: 32_000, numRuns: RUNS },
  );
  expect(refused).toBeGreaterThan(RUNS / 10);
  expect(RUNS - refused).toBeGreaterThan(RUNS / 10);
});
