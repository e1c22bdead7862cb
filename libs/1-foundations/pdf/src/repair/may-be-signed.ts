import type { Budget } from '../budget.js';
import { byteAt, type Bytes } from '../syntax/bytes.js';
import { SEARCHED_PER_STEP } from './find-faults.js';

const KEY = '/ByteRange';
const GAP = /^\s*\[\s*\d+\s+(\d+)\s+(\d+)\s/;
const LONGEST_RANGE = 256;

/**
 * Whether the file has a signature that may still be valid, meaning that its byte range skips
 * exactly one hexadecimal string. Moving the bytes of a signed file breaks both that and the
 * signature.
 */
export function mayBeSigned(file: Bytes, budget: Budget): boolean {
  budget.spend('steps', Math.ceil(file.length / SEARCHED_PER_STEP));
  for (let at = -1; (at = file.indexOf(KEY, at + 1)) >= 0;) {
    budget.spend('values');
    const [, start, end] =
      GAP.exec(file.toString('latin1', at + KEY.length, at + LONGEST_RANGE)) ?? [];
    if (skipsHexString(file, Number(start), Number(end))) return true;
  }
  return false;
}

export function skipsHexString(file: Bytes, gapStart: number, gapEnd: number): boolean {
  return byteAt(file, gapStart) === 0x3c && byteAt(file, gapEnd - 1) === 0x3e;
}
