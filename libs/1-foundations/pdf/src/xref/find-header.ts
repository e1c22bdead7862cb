import type { Budget } from '../budget.js';
import { orDamage, PdfRejected } from '../pdf-rejected.js';
import type { Bytes } from '../syntax/bytes.js';
import { readStartXref, startAt } from './find-start.js';
import { nameOtherFormat } from './other-formats.js';

/** Readers look for the header this far into a file. */
const HEADER_WINDOW = 1024;

/**
 * The file from its header on, which is where offsets should count from. `skew` is how much too
 * high they are, when the writer counted the bytes before the header too.
 */
export function findHeader<File extends Bytes>(
  file: File,
  budget: Budget,
): { body: File; skew: number } {
  const header = file.subarray(0, HEADER_WINDOW + '%PDF'.length).indexOf('%PDF-');
  if (header === 0) return { body: file, skew: 0 };
  const format = nameOtherFormat(file, header);
  if (format) throw new PdfRejected('not-a-pdf', `The file is not a PDF: it is ${format}.`);
  if (header < 0) throw new PdfRejected('not-a-pdf', 'The file is not a PDF: it has no header.');
  const body = file.subarray(header) as File;
  const end = orDamage(() => readStartXref(body, budget));
  if (end instanceof PdfRejected) return { body, skew: 0 };
  const { offset } = end;
  const isExact = (bytes: Bytes): boolean => startAt(bytes, offset, budget)?.offset === offset;
  return { body, skew: !isExact(body) && isExact(file) ? header : 0 };
}
