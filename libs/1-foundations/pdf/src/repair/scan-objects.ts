import type { Budget } from '../budget.js';
import { checkLimit } from '../limits.js';
import { damaged, orDamage, type PdfRejected } from '../pdf-rejected.js';
import type { Bytes } from '../syntax/bytes.js';
import { readObjectHeader } from '../syntax/read-object.js';
import { readValue } from '../syntax/read-value.js';
import { Scanner } from '../syntax/scanner.js';
import { isCount, nameOf, type PdfDict, type PdfRef } from '../syntax/values.js';
import { cutOff } from '../xref/find-start.js';
import { SEARCHED_PER_STEP } from './find-faults.js';

export interface ScannedObject {
  ref: PdfRef;
  offset: number;
  /** The /Type of a stream. */
  streamType: string | undefined;
}

export interface Scan {
  /** Those outside object streams, in the file's order, with every version of each. */
  objects: ScannedObject[];
  /** In the file's order, with the dictionaries of cross-reference streams. */
  trailers: PdfDict[];
}

export function ambiguous(cause: string): PdfRejected {
  return damaged(
    `its cross-references are wrong, and viewers would differ on the repair: ${cause}`,
  );
}

/** Reads the file from start to end, as a viewer does that cannot trust its cross-references. */
export function scanObjects(body: Bytes, budget: Budget): Scan {
  const scan: Scan = { objects: [], trailers: [] };
  const scanner = new Scanner(body, 0, budget);
  let isEnded = false;
  while (scanner.peek() !== undefined) {
    budget.spend('values');
    const offset = scanner.position;
    const ref = readObjectHeader(scanner);
    if (ref) {
      checkLimit('objectNumber', ref.number);
      const dict = passDict(scanner);
      const isStream = dict !== undefined && scanner.accept('stream');
      if (isStream) passStreamData(scanner, ref, dict);
      const streamType = isStream ? nameOf(dict.get('Type')) : undefined;
      if (ref.number > 0) scan.objects.push({ ref, offset, streamType });
      isEnded = streamType === 'XRef';
      if (dict && isEnded) scan.trailers.push(dict);
      continue;
    }
    scanner.position = offset;
    if (scanner.accept('trailer')) {
      const trailer = passDict(scanner);
      if (trailer) scan.trailers.push(trailer);
      isEnded ||= trailer !== undefined;
    } else if (scanner.accept('startxref')) isEnded = true;
    else if (!scanner.accept('endobj') && scanner.word() === '') scanner.position++;
  }
  if (!isEnded) throw cutOff();
  return scan;
}

/** Skips a value, and returns it if it is a dictionary. A malformed value is not skipped. */
function passDict(scanner: Scanner): PdfDict | undefined {
  const { position } = scanner;
  const value = orDamage(() => readValue(scanner));
  if (value instanceof Error) {
    scanner.budget.spend('values', 20);
    scanner.position = position;
  }
  return value instanceof Map ? value : undefined;
}

/** The scanner stands just past the keyword `stream`. */
function passStreamData(scanner: Scanner, { number }: PdfRef, dict: PdfDict): void {
  const { bytes, position: start, budget } = scanner;
  const length = dict.get('Length');
  if (isCount(length)) {
    // The data follows a line end of one or two bytes.
    for (const lineEnd of [1, 2]) {
      scanner.position = start + lineEnd + length;
      if (scanner.accept('endstream')) return;
    }
  }
  const end = bytes.indexOf('endstream', start);
  if (end < 0) throw damaged(`stream ${number} has no end, so it may have been cut off`);
  budget.spend('steps', Math.ceil((2 * (end - start)) / SEARCHED_PER_STEP));
  // An attached PDF, or the objects after a lost `endstream`.
  if (bytes.subarray(start, end).includes(' 0 obj')) {
    throw ambiguous(`it is unclear where stream ${number} ends`);
  }
  scanner.position = end + 'endstream'.length;
}
