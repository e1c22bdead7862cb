import { expect, it } from 'vitest';
import { KIB, MIB } from '#data';
import { PdfDocument } from '#pdf';
import {
  replaceText,
  samplePdf,
  scannedPdf,
  scatteredFormPdf,
} from '../../../../../test/support/sample-pdfs.js';
import { ChunkCache, NeedsWholeDocument } from './chunk-cache.js';

const CHUNK = 64 * KIB;

function open(file: Buffer) {
  const fetched = { calls: 0, chunks: [] as Buffer[] };
  const layout = { documentSize: file.length, chunkBytes: CHUNK, tail: Buffer.alloc(0) };
  const cache = new ChunkCache(layout, (numbers) => {
    const chunks = numbers.map((it) => Buffer.from(file.subarray(it * CHUNK, (it + 1) * CHUNK)));
    fetched.calls++;
    fetched.chunks.push(...chunks);
    return chunks;
  });
  return { document: new PdfDocument(cache), fetched };
}

/** A sound file whose object numbers say nothing of where the objects lie. */
function shuffledPdf(count: number, size: number): Buffer {
  const offsets: number[] = [];
  let text = '%PDF-1.7\n';
  for (let place = 0; place < count; place++) {
    const index = (place * 1237) % count;
    offsets[index] = text.length;
    const body = ['<< /Pages 2 0 R >>', '<< /Kids [] >>'][index] ?? 'null';
    text += `${index + 1} 0 obj\n${body}\nendobj\n`.padEnd(size / count);
  }
  const rows = offsets.map((offset) => `${String(offset).padStart(10, '0')} 00000 n \n`);
  const table = `xref\n0 ${count + 1}\n0000000000 65535 f \n${rows.join('')}`;
  return Buffer.from(`${text}${table}trailer\n<< /Root 1 0 R >>\nstartxref\n${text.length}\n%%EOF`);
}

it('fetches only the two ends of a file with one large image', () => {
  expect(open(samplePdf({ size: 20 * MIB })).fetched.chunks.length).toBeLessThanOrEqual(4);
});

it('fetches about one chunk for each page of a scan, and many in one call', () => {
  const { fetched } = open(scannedPdf(100, 60 * MIB));
  expect(fetched.chunks.length).toBeLessThan(110);
  expect(fetched.calls).toBeLessThan(15);
});

it('checks 100,000 objects in any order in one pass, and keeps at most 8 MiB', () => {
  const file = shuffledPdf(100_000, 30 * MIB);
  const { document, fetched } = open(file);
  expect(document.repair).toBe('none');
  expect(fetched.chunks.length * CHUNK).toBeLessThan(1.1 * file.length);
  expect(fetched.calls).toBeLessThan(50);
  expect(fetched.chunks.filter(({ length }) => length > 0).length * CHUNK).toBeLessThanOrEqual(
    8 * MIB,
  );
});

it('repairs a large scan in chunks too', () => {
  const { document } = open(replaceText(scannedPdf(50, 20 * MIB), '3 0 obj', '%\n3 0 obj'));
  expect(document.repair).toBe('rebuilt');
});

it('stops a reader that jumps around, after a few times the size', () => {
  const file = scatteredFormPdf(3000, 12 * MIB);
  const { document, fetched } = open(file);
  const fields = document.array(document.dict(document.catalog, 'AcroForm'), 'Fields');
  expect(() => fields.map(document.resolve)).toThrow(NeedsWholeDocument);
  expect(fetched.chunks.length * CHUNK).toBeLessThan(6 * file.length);
});
