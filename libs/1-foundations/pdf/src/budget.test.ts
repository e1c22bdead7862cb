import { deflateSync } from 'node:zlib';
import { expect, it } from 'vitest';
import {
  onePagePdf,
  revise,
  samplePdf,
  streamObject,
} from '../../../../test/support/sample-pdfs.js';
import { BudgetExceeded, type BudgetSize } from './budget.js';
import { PdfDocument } from './document.js';
import { decodeStream } from './streams/decode-stream.js';
import { PdfStream } from './syntax/values.js';

const MIB = 2 ** 20;
const holding = (object: string | Buffer) => onePagePdf({ catalog: '/X 4 0 R', objects: [object] });

function read(file: Buffer, budget: BudgetSize) {
  const document = new PdfDocument(file, { budget });
  const value = document.get(document.catalog, 'X');
  if (value instanceof PdfStream) decodeStream(value, document.resolve, document.budget);
}

it('is quick to open a large file, whose content is never read', () => {
  expect(() => read(samplePdf({ size: 8 * MIB, pages: 100 }), 'quick')).not.toThrow();
});

it.each(
  Object.entries({
    'many values': holding(`[${'1 '.repeat(20_000)}]`),
    'a long string': holding(`(${'x'.repeat(MIB)})`),
    'a long hexadecimal string': holding(`<${'0'.repeat(MIB)}>`),
    'much white space': holding(`${' '.repeat(MIB)}1`),
    'a stream that inflates far': holding(
      streamObject('/Filter /FlateDecode', deflateSync(Buffer.alloc(MIB))),
    ),
    'a stream that repeats far': holding(
      streamObject('/Filter /RunLengthDecode', Buffer.alloc(20_000, 129)),
    ),
    'much padding after the end': Buffer.concat([onePagePdf(), Buffer.alloc(MIB)]),
    'many revisions': Array.from({ length: 600 }).reduce<Buffer>(
      (file) => revise(file, {}, '/Size 4'),
      onePagePdf(),
    ),
  }),
)('needs the full budget for %s, and does not call the file faulty', (_, file) => {
  expect(() => read(file, 'quick')).toThrow(BudgetExceeded);
  expect(() => read(file, 'full')).not.toThrow();
});
