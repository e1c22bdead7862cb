import type { PdfDocument } from '../document.js';
import { bufferOf } from '../syntax/bytes.js';
import { isDigit } from '../syntax/scanner.js';

/** Searching more would cost as much as the rest of signing does. */
const SEARCHED_BYTES = 128 * 1024;
const REFERENCE_END = Buffer.from(' 0 R');

/**
 * Finds object numbers from `first` on that are referenced but not defined. It checks the objects
 * read so far, and uncompressed references in the file's last 128 KiB. References elsewhere are
 * missed, since finding them would mean reading every object.
 */
export function findDanglingReferences(document: PdfDocument, first: number): Set<number> {
  const numbers = document.referencesFrom(first);
  const bytes = bufferOf(document.body, -SEARCHED_BYTES);
  for (let end = -1; (end = bytes.indexOf(REFERENCE_END, end + 1)) >= 0;) {
    document.budget.spend('steps');
    let number = 0;
    for (let at = end - 1, unit = 1; isDigit(bytes[at]) && at > end - 9; at--, unit *= 10) {
      number += (bytes.readUInt8(at) - 0x30) * unit;
    }
    if (number >= first) numbers.add(number);
  }
  return numbers;
}
