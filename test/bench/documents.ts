import { randomFillSync } from 'node:crypto';
import { samplePdf } from '../support/sample-pdfs.js';

const patterns = new Map<number, Buffer>();

/** PDFs that differ in their image's pixels. Making each anew would take a core from the service. */
export function newDocuments(count: number, size: number) {
  if (!patterns.has(size)) patterns.set(size, samplePdf({ size }));
  return Array.from({ length: count }, () =>
    randomFillSync(Buffer.from(patterns.get(size)!), size / 2, 16),
  );
}
