import { createDecipheriv } from 'node:crypto';
import { freeBytes, joinSlices } from '#data';
import {
  CHUNK_BYTES,
  CIPHER,
  decryptChunks,
  KEY_BYTES,
  SEGMENT_BYTES,
  splitKeyAndSize,
  storedOffsetOf,
  storedSizeOf,
} from './encoding.js';

/** Stored content, ready to be read. */
export interface OpenBlob {
  readonly size: number;
  /** So many bytes from an offset on, or fewer at the end. Do not change or free them. */
  read(offset: number, length: number): Promise<Buffer>;
  /** All of it, in new buffers of at most a MiB. It ends with an error if anything was changed. */
  slices(): AsyncGenerator<Buffer>;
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

  async read(offset: number, length: number): Promise<Buffer> {
    const start = offset - (offset % CHUNK_BYTES);
    const end = Math.min(this.size, Math.ceil((offset + length) / CHUNK_BYTES) * CHUNK_BYTES);
    if (offset >= end) return Buffer.alloc(0);
    const chunks = await joinSlices(this.slices(start, end), end - start);
    return chunks.subarray(offset - start, offset - start + length);
  }

  async *slices(start = 0, end = this.size): AsyncGenerator<Buffer> {
    let offset = start;
    do {
      const length = Math.min(end - offset, SEGMENT_BYTES - (offset % SEGMENT_BYTES));
      const stored = await this.readStored(storedOffsetOf(offset), storedSizeOf(length));
      const slice = decryptChunks(this.key, stored, offset);
      freeBytes(stored);
      offset += length;
      yield slice;
    } while (offset < end);
  }
}

/**
 * Encoding 1, which 0.1.0 wrote: one AES-256-GCM message of at most 64 MiB, with a nonce of zeros.
 * Its tag is kept with its key, and vouches only for the whole, so `read` holds all of it.
 */
export class UnchunkedBlob implements OpenBlob {
  private whole: Buffer | undefined;

  constructor(
    private readonly keyAndTag: Buffer,
    private readonly readStored: ReadStored,
    readonly size: number,
  ) {}

  async read(offset: number, length: number): Promise<Buffer> {
    this.whole ??= await joinSlices(this.slices(), this.size);
    return this.whole.subarray(offset, offset + length);
  }

  async *slices(): AsyncGenerator<Buffer> {
    const key = this.keyAndTag.subarray(0, KEY_BYTES);
    const decipher = createDecipheriv(CIPHER, key, Buffer.alloc(12));
    decipher.setAuthTag(this.keyAndTag.subarray(KEY_BYTES));
    let offset = 0;
    do {
      const stored = await this.readStored(offset, Math.min(SEGMENT_BYTES, this.size - offset));
      const slice = decipher.update(stored);
      freeBytes(stored);
      offset += slice.length;
      if (offset >= this.size) decipher.final();
      yield slice;
    } while (offset < this.size);
  }
}
