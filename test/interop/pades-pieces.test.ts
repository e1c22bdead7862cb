import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import {
  appendValidationData,
  embedCms,
  type PadesOptions,
  prepareDocumentTimestamp,
  preparePades,
} from '#pades';
import { type ByteSource, PdfRejected } from '#pdf';
import { corpus } from '../support/corpus.js';
import { anyHarm, damage } from '../support/damaged-pdfs.js';
import { appearanceFont } from '../support/pades-signer.js';
import { qpdfRewrite } from '../support/pdf-validators.js';
import { samplePdf } from '../support/sample-pdfs.js';

// So that a revision's identifier and initialization vectors are the same each time.
vi.mock('node:crypto', async (original) => ({
  ...(await original<object>()),
  randomUUID: () => '00000000-0000-4000-8000-000000000000',
  randomBytes: (length: number) => Buffer.alloc(length, 7),
}));

const signingTime = new Date(0);
const appearance = { x: 0, y: 0, width: 40, height: 20, text: 'OK' };
const data = { certificates: [Buffer.of(1)], ocspResponses: [], crls: [] };

/** Every piece lies in the same memory, so a reader that keeps one gets wrong bytes. */
function inPieces(file: Buffer, pieceBytes: number): ByteSource {
  const memory = Buffer.alloc(pieceBytes);
  return {
    size: file.length,
    pieceAt(offset) {
      const start = offset - (offset % pieceBytes);
      return { start, bytes: memory.subarray(0, file.copy(memory, 0, start)) };
    },
    expect: () => undefined,
  };
}

/** The revisions of level LTA, or the refusal. */
function outcomeOf(
  input: Buffer,
  options: Partial<PadesOptions>,
  open: (file: Buffer) => Buffer | ByteSource,
) {
  let file = input;
  const append = (tail: Buffer) => (file = Buffer.concat([file, tail]));
  try {
    const first = { ...options, signingTime, font: appearanceFont, isSigned: false };
    append(embedCms(preparePades(open(file), first, 8), Buffer.of(1)));
    append(appendValidationData(open(file), options, data));
    append(embedCms(prepareDocumentTimestamp(open(file), options, 8), Buffer.of(1)));
    return file.toString('latin1', input.length);
  } catch (error) {
    if (error instanceof PdfRejected) return error.message;
    throw error;
  }
}

/** In pieces, the later revisions also skip the check of the entries, as they do in the service. */
function expectSame(file: Buffer, pieceBytes: number, options: Partial<PadesOptions>) {
  const whole = outcomeOf(file, options, (it) => it);
  expect(outcomeOf(file, { ...options, isSigned: true }, (it) => inPieces(it, pieceBytes))).toBe(
    whole,
  );
  return whole;
}

describe('a file read in pieces gets the same revisions, or the same refusal,', () => {
  it.each([
    '--object-streams=disable',
    '--object-streams=generate',
    '--linearize',
    '--encrypt user owner 128 --use-aes=y --',
  ])('from qpdf %s, sound or damaged', async (flags) => {
    const sound = await qpdfRewrite(samplePdf({ text: 'A', pages: 3 }), flags.split(' '));
    const options = { password: 'user' };
    expect(expectSame(sound, 1, { ...options, appearance })).toContain('/DocTimeStamp');
    const harms = fc.array(anyHarm, { minLength: 1, maxLength: 2 });
    fc.assert(
      fc.property(harms, fc.integer({ min: 1, max: 300 }), (some, pieceBytes) => {
        expectSame(damage(sound, ...some), pieceBytes, options);
      }),
      { seed: 1, numRuns: 100 },
    );
  });

  it.runIf(corpus.length > 0).each(corpus)('$file', ({ read, password }) => {
    expectSame(read(), 509, { password });
    expectSame(read(), 65_536, { password, appearance });
  });
});
