import { createDecipheriv } from 'node:crypto';
import { freeBytes } from '#data';
import {
  CHUNK_BYTES,
  CIPHER,
  decryptChunks,
  decryptEachChunk,
  KEY_BYTES,
  SEGMENT_BYTES,
  splitKeyAndSize,
  storedOffsetOf,
  storedSizeOf,
} from './encoding.js';

/** Asked before each slice is read: a whole number of chunks, up to a segment. */
export type SliceSize = () => number;
const wholeSegments: SliceSize = () => SEGMENT_BYTES;

/** Stored content, ready to be read. */
export interface OpenBlob {
  readonly size: number;
  /**
   * The chunks with these ascending numbers, each in a new buffer. Absent for content that can be
   * authenticated only as a whole.
   */
  chunks?(numbers: number[]): Promise<Buffer[]>;
  /**
   * All of it, or all from the start of a segment, in new buffers of at most a MiB. It ends with an
   * error if anything was changed.
   */
  slices(mostBytes?: SliceSize, from?: number): AsyncGenerator<Buffer>;
}

/** Exactly so many of a blob's stored bytes, within one segment. The caller may free them. */
export type ReadStored = (offset: number, length: number) => Promise<Buffer>;

/** Encoding 2: fetches and decrypts only the chunks that are asked for. */
export class ChunkedBlob implements OpenBlob {
  readonly size: number;
  private readonly key: Buffer;

  constructor(
    keyAndSize: Buffer,
    private readonly readStored: ReadStored,
  ) {
    ({ key: this.key, size: this.size } = splitKeyAndSize(keyAndSize));
  }

  async chunks(numbers: number[]): Promise<Buffer[]> {
    const runs: { start: number; end: number }[] = [];
    for (const number of numbers) {
      const start = number * CHUNK_BYTES;
      const end = Math.min(this.size, start + CHUNK_BYTES);
      const run = runs.at(-1);
      if (run?.end === start && start % SEGMENT_BYTES > 0) run.end = end;
      else runs.push({ start, end });
    }
    const read = runs.map(({ start, end }) =>
      this.read(start, end - start, (...given) => [...decryptEachChunk(...given)]),
    );
    return (await Promise.all(read)).flat();
  }

  async *slices(mostBytes = wholeSegments, from = 0): AsyncGenerator<Buffer> {
    let offset = from;
    do {
      const inSegment = SEGMENT_BYTES - (offset % SEGMENT_BYTES);
      const length = Math.min(this.size - offset, mostBytes(), inSegment);
      yield await this.read(offset, length, decryptChunks);
      offset += length;
    } while (offset < this.size);
  }

  private async read<Result>(
    offset: number,
    length: number,
    decrypt: (key: Buffer, stored: Buffer, offset: number) => Result,
  ): Promise<Result> {
    const stored = await this.readStored(storedOffsetOf(offset), storedSizeOf(length));
    const content = decrypt(this.key, stored, offset);
    freeBytes(stored);
    return content;
  }
}

/**
 * Encoding 1, which 0.1.0 wrote: one AES-256-GCM message of at most 64 MiB, with a nonce of zeros.
 * Its tag is kept with its key, and vouches only for the whole.
 */
export class UnchunkedBlob implements OpenBlob {
  constructor(
    private readonly keyAndTag: Buffer,
    private readonly readStored: ReadStored,
    readonly size: number,
  ) {}

  async *slices(mostBytes = wholeSegments, from = 0): AsyncGenerator<Buffer> {
    const key = this.keyAndTag.subarray(0, KEY_BYTES);
    const decipher = createDecipheriv(CIPHER, key, Buffer.alloc(12));
    decipher.setAuthTag(this.keyAndTag.subarray(KEY_BYTES));
    let offset = 0;
    do {
      const isWanted = offset >= from;
      const length = Math.min(isWanted ? mostBytes() : SEGMENT_BYTES, this.size - offset);
      const stored = await this.readStored(offset, length);
      const slice = decipher.update(stored);
      freeBytes(stored);
      offset += slice.length;
      if (offset >= this.size) decipher.final();
      if (isWanted) yield slice;
    } while (offset < this.size);
  }
}
