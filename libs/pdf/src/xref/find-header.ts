import type { Budget } from '../budget.js';
import { PdfRejected } from '../pdf-rejected.js';
import { readStartXref, startAt } from './find-start.js';

/** Readers look for the header this far into a file. */
const HEADER_WINDOW = 1024;

/**
 * The file from its header on, which is where offsets should count from. `skew` is how much too
 * high they are, when the writer counted the bytes before the header too.
 */
export function findHeader(file: Buffer, budget: Budget): { body: Buffer; skew: number } {
  const header = file.subarray(0, HEADER_WINDOW + '%PDF'.length).indexOf('%PDF-');
  if (header < 0) throw new PdfRejected('not-a-pdf', 'The file is not a PDF: it has no header.');
  const body = file.subarray(header);
  if (header === 0) return { body, skew: 0 };
  const { offset } = readStartXref(body, budget);
  const isExact = (bytes: Buffer): boolean => startAt(bytes, offset, budget)?.offset === offset;
  return { body, skew: !isExact(body) && isExact(file) ? header : 0 };
}
