import { freeBytes } from '#data';
import type { Pieces } from '#pki';

/** 8 MiB. */
const KEPT_CHUNKS = 128;
/** 1 MiB. */
const CHUNKS_PER_FETCH = 16;
/** A task may fetch as often as this many passes over the document take, plus the spare fetches. */
const PASSES = 6;
const SPARE_FETCHES = 64;

/** The task must be run again, with the whole document in memory. */
export class NeedsWholeDocument extends Error {
  override readonly name = 'NeedsWholeDocument';
}

/** A stored document and the bytes that follow it. */
export interface ChunkLayout {
  documentSize: number;
  chunkBytes: number;
  tail: Buffer;
}

/**
 * A document's recently used chunks. It stops a task that jumps around so much that one read of the
 * whole document is cheaper, which keeps the time linear.
 */
export class ChunkCache implements Pieces {
  readonly size: number;
  private readonly count: number;
  /** By number, the least recently used first. */
  private readonly kept = new Map<number, Buffer>();
  private expected: number[] = [];
  private lastFetched: number[] = [];
  private fetchesLeft: number;

  constructor(
    private readonly layout: ChunkLayout,
    private readonly fetch: (numbers: number[]) => Buffer[],
  ) {
    this.size = layout.documentSize + layout.tail.length;
    this.count = Math.ceil(layout.documentSize / layout.chunkBytes);
    this.fetchesLeft = SPARE_FETCHES + (PASSES * this.count) / CHUNKS_PER_FETCH;
  }

  pieceAt(offset: number): { start: number; bytes: Buffer } {
    const { documentSize, chunkBytes, tail } = this.layout;
    if (offset >= documentSize) return { start: documentSize, bytes: tail };
    const number = Math.floor(offset / chunkBytes);
    if (!this.kept.has(number)) this.load(number);
    const bytes = this.kept.get(number)!;
    this.kept.delete(number);
    this.kept.set(number, bytes);
    return { start: number * chunkBytes, bytes };
  }

  expect(offsets: Iterable<number>): void {
    const numbers = new Set<number>();
    for (const offset of offsets) numbers.add(Math.floor(offset / this.layout.chunkBytes));
    this.expected = [...numbers];
  }

  /** An idle thread collects no garbage. */
  free(): void {
    this.kept.forEach(freeBytes);
    this.kept.clear();
  }

  private load(number: number): void {
    if (--this.fetchesLeft < 0) throw new NeedsWholeDocument();
    const next = this.likelyAfter(number).slice(0, CHUNKS_PER_FETCH - 1);
    const missing = next.filter((it) => it >= 0 && it < this.count && !this.kept.has(it));
    const numbers = [number, ...missing].sort((a, b) => a - b);
    for (const [oldest, bytes] of this.kept) {
      if (this.kept.size + numbers.length <= KEPT_CHUNKS) break;
      this.kept.delete(oldest);
      freeBytes(bytes);
    }
    this.fetch(numbers).forEach((bytes, index) => this.kept.set(numbers[index]!, bytes));
    this.lastFetched = numbers;
  }

  /** The expected chunks, or else twice as many as last time, if a search goes on either way. */
  private likelyAfter(number: number): number[] {
    const { expected, lastFetched } = this;
    if (expected.length > 0) return expected.filter((it) => it > number);
    const step = lastFetched.includes(number - 1) ? 1 : lastFetched.includes(number + 1) ? -1 : 0;
    const length = step === 0 ? 0 : 2 * lastFetched.length - 1;
    return Array.from({ length }, (_, index) => number + step * (index + 1));
  }
}
