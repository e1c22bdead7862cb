import type { Budget } from '../budget.js';
import { damaged, type PdfRejected } from '../pdf-rejected.js';
import { byteAt, type Bytes } from './bytes.js';

const REGULAR = 0;
const SPACE = 1;
const DELIMITER = 2;
const KINDS = new Uint8Array(256);
for (const byte of Buffer.from('\0\t\n\f\r ')) KINDS[byte] = SPACE;
for (const byte of Buffer.from('()<>[]{}/%')) KINDS[byte] = DELIMITER;

export const LF = 0x0a;
export const CR = 0x0d;
const PERCENT = 0x25;
const ZERO = 0x30;

export function isRegular(byte: number | undefined): boolean {
  return byte !== undefined && KINDS[byte] === REGULAR;
}

export function isDigit(byte: number | undefined): byte is number {
  return byte !== undefined && byte >= ZERO && byte <= ZERO + 9;
}

/** The first position from `start` on that is not white space, or the length of `bytes`. */
export function pastWhiteSpace(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && KINDS[bytes[at] ?? 0] === SPACE) at++;
  return at;
}

/** A cursor over PDF tokens. Every byte that it passes is charged to the budget. */
export class Scanner {
  constructor(
    readonly bytes: Bytes,
    public position: number,
    readonly budget: Budget,
  ) {}

  moveTo(position: number): void {
    this.budget.spend('scannedBytes', position - this.position);
    this.position = position;
  }

  /** The first position that the budget does not reach. A scan stops here, and then fails. */
  horizon(): number {
    return this.position + this.budget.left('scannedBytes') + 1;
  }

  /** Moves to the next `text`, or to the end if there is none. */
  seek(text: string): boolean {
    const reach = this.bytes.subarray(0, this.horizon());
    const at = reach.indexOf(text, this.position);
    this.moveTo(at < 0 ? Math.max(reach.length, this.position) : at);
    return at >= 0;
  }

  /** Skips white space and comments, and returns the byte after them. */
  peek(): number | undefined {
    let at = this.position;
    let byte = byteAt(this.bytes, at);
    if (byte === undefined || (KINDS[byte] !== SPACE && byte !== PERCENT)) return byte;
    const horizon = this.horizon();
    for (
      let inComment = false;
      byte !== undefined && at < horizon;
      byte = byteAt(this.bytes, ++at)
    ) {
      if (byte === PERCENT) inComment = true;
      else if (byte === LF || byte === CR) inComment = false;
      else if (!inComment && KINDS[byte] !== SPACE) break;
    }
    this.moveTo(at);
    return byte;
  }

  /** Consumes `text` if it comes next. */
  accept(text: string): boolean {
    this.peek();
    for (let index = 0; index < text.length; index++) {
      if (byteAt(this.bytes, this.position + index) !== text.charCodeAt(index)) return false;
    }
    this.position += text.length;
    return true;
  }

  /** Consumes an unsigned integer if one comes next. */
  count(): number | undefined {
    if (!isDigit(this.peek())) return undefined;
    let value = 0;
    let at = this.position;
    const horizon = this.horizon();
    for (
      let byte = byteAt(this.bytes, at);
      isDigit(byte) && at < horizon;
      byte = byteAt(this.bytes, ++at)
    ) {
      value = value * 10 + (byte - ZERO);
    }
    this.moveTo(at);
    return Number.isSafeInteger(value) ? value : undefined;
  }

  /** Consumes everything up to the next white space or delimiter. */
  word(): string {
    const start = this.position;
    let end = start;
    const horizon = this.horizon();
    while (end < horizon && isRegular(byteAt(this.bytes, end))) end++;
    this.moveTo(end);
    return this.bytes.toString('latin1', start, end);
  }

  expected(what: string): PdfRejected {
    return damaged(`${what} was expected near byte ${this.position}`);
  }
}
