import type { Budget } from '../budget.js';

/** A filter's growing output buffer, which throws if it would exceed the budget. */
export class DecodedBytes {
  private bytes = Buffer.alloc(1024);
  private readonly limit: number;
  length = 0;

  constructor(private readonly budget: Budget) {
    this.limit = budget.left('decodedBytes');
  }

  push(byte: number): void {
    if (this.length >= this.limit) throw this.budget.overrun('decodedBytes');
    if (this.length === this.bytes.length) {
      this.bytes = Buffer.concat([this.bytes], this.length * 2);
    }
    this.bytes[this.length++] = byte;
  }

  /** Appends earlier output again. The range may run into what this call appends. */
  repeat(start: number, count: number): void {
    for (let at = start; at < start + count; at++) this.push(this.bytes[at] ?? 0);
  }

  toBuffer(): Buffer {
    return this.bytes.subarray(0, this.length);
  }
}
