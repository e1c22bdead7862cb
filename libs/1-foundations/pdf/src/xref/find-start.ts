import type { Budget } from '../budget.js';
import { damaged, type PdfRejected } from '../pdf-rejected.js';
import { byteAt, type Bytes } from '../syntax/bytes.js';
import { readObjectHeader } from '../syntax/read-object.js';
import { isDigit, Scanner } from '../syntax/scanner.js';
import type { PdfRef } from '../syntax/values.js';

/** Writers that miscount a line ending give offsets that are wrong by about this much. */
const NEARBY = [0, -1, 1, -2, 2, -3, 3, -4, 4];

/**
 * A table or object found in the file. The scanner is just past its `xref` keyword or object
 * header.
 */
export interface Start {
  offset: number;
  scanner: Scanner;
  /** Absent for a cross-reference table. */
  object?: PdfRef;
  /** Found only by looking around the stated offset, which not every reader does. */
  shifted: boolean;
}

/** The table or object that begins at `offset`, or after white space there. */
export function startAt(bytes: Bytes, offset: number, budget: Budget): Start | undefined {
  if (offset < 0) return undefined;
  const scanner = new Scanner(bytes, offset, budget);
  scanner.peek();
  const start = { offset: scanner.position, scanner, shifted: false };
  // A match inside `startxref`, or at the end of a longer number, does not count.
  const before = byteAt(bytes, start.offset - 1);
  if (before !== 0x74 && scanner.accept('xref')) return start;
  const object = isDigit(before) ? undefined : readObjectHeader(scanner);
  return object && { ...start, object };
}

export function startNear(
  bytes: Bytes,
  offset: number,
  budget: Budget,
  isWanted: (start: Start) => boolean = () => true,
): Start | undefined {
  for (const shift of NEARBY) {
    const start = startAt(bytes, offset + shift, budget);
    if (start && isWanted(start)) return { ...start, shifted: shift !== 0 };
  }
  return undefined;
}

/** Where the last `startxref` stands, and the offset that it gives. */
export function readStartXref(bytes: Bytes, budget: Budget): { at: number; offset: number } {
  const at = findLast(bytes, 'startxref', budget);
  const offset = at < 0 ? undefined : new Scanner(bytes, at + 'startxref'.length, budget).count();
  // Padding after the end is harmless. Objects there are a revision that signing would drop.
  if (offset === undefined || bytes.includes(' 0 obj', at)) throw cutOff();
  return { at, offset };
}

export function cutOff(): PdfRejected {
  return damaged('its end is missing, so it may have been cut off');
}

/** One native search of the file is within any full budget, so only a quick one is charged. */
export function findLast(bytes: Bytes, text: string, budget: Budget): number {
  if (budget.size === 'full') return bytes.lastIndexOf(text);
  const from = Math.max(0, bytes.length - budget.left('scannedBytes') - 1);
  const found = bytes.subarray(from).lastIndexOf(text);
  budget.spend('scannedBytes', bytes.length - from - Math.max(found, 0));
  return found < 0 ? -1 : from + found;
}
