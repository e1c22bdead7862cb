import { createHash } from 'node:crypto';
import { freeBytes } from '#data';
import type { Vault } from '#vault';
import type { LooseObjects } from '../stores/loose-objects.js';
import type { ObjectWriter } from '../stores/object-writer.js';
import { encryptChunks, SEGMENT_BYTES, storedSizeOf } from './encoding.js';
import type { KeptStart } from './kept-start.js';
import { BlobKey, type NewBlob } from './new-blob.js';

/** What has been received: small content in memory, or larger content in a store. */
export type Content = { size: number; sha256: Buffer; start?: KeptStart } & (
  { bytes: Buffer; blob?: undefined } | { bytes?: undefined; blob: NewBlob }
);

export function contentOf(bytes: Buffer): Content {
  return { size: bytes.length, sha256: createHash('sha256').update(bytes).digest(), bytes };
}

/**
 * Takes content in as it arrives, and hashes, encrypts and stores it on the way. It holds a few
 * segments at most. What it has stored is deleted unless a statement commits the blob.
 */
export class ContentWriter {
  size = 0;
  private readonly hash = createHash('sha256');
  /** What came since the last full segment. */
  private pieces: Buffer[] = [];
  private storedBytes = 0;
  private isDiscarded = false;
  private target: { key: BlobKey; object: ObjectWriter } | undefined;

  constructor(
    private readonly organizationId: string,
    private readonly objects: LooseObjects,
    private readonly vault: Vault,
    private readonly start?: KeptStart,
  ) {}

  /** Wait for it before the next call: that is the back-pressure. It may free `bytes`. */
  async write(bytes: Buffer): Promise<void> {
    if (bytes.length === 0) return;
    this.hash.update(bytes);
    this.pieces.push(bytes);
    this.size += bytes.length;
    while (this.size - this.storedBytes > SEGMENT_BYTES) await this.storeSegment();
  }

  /**
   * Await `stored` before a statement commits the content, and before it is read.
   *
   * @param keepBytes Content of up to this size stays in memory, if it is no more than a segment.
   */
  async end(keepBytes: number): Promise<Content> {
    const { organizationId, size } = this;
    const sha256 = this.hash.digest();
    if (!this.target && size <= keepBytes) return { size, sha256, bytes: this.take(size) };
    await this.storeSegment();
    const blob = this.target!.key.toBlob(this.vault, { organizationId, size, ciphertext: null });
    return { size, sha256, blob, start: this.start };
  }

  /** Call it after `end`. Once it resolves, stored content is durable. */
  async stored(): Promise<void> {
    await this.target?.object.finish();
  }

  /** Call it when the request is over, however it ended. A committed blob stays. Never rejects. */
  async discard(): Promise<void> {
    this.isDiscarded = true;
    this.pieces = [];
    await this.target?.object.abandon();
  }

  private async storeSegment(): Promise<void> {
    const offset = this.storedBytes;
    const segment = this.take(Math.min(SEGMENT_BYTES, this.size - offset));
    const { key, object } = (this.target ??= this.begin());
    const stored = Buffer.allocUnsafe(storedSizeOf(segment.length));
    encryptChunks(key.bytes, segment, offset, stored);
    this.storedBytes += segment.length;
    if (this.start) this.start.offer(segment);
    else freeBytes(segment);
    await object.append(stored, this.storedBytes === this.size);
  }

  private begin(): NonNullable<ContentWriter['target']> {
    const key = new BlobKey();
    return { key, object: this.objects.create(this.organizationId, key.id) };
  }

  /** The first so many of the bytes in hand, in a new buffer. */
  private take(length: number): Buffer {
    if (this.isDiscarded) throw new Error('The content was discarded.');
    const taken = Buffer.concat(this.pieces, length);
    let left = length;
    this.pieces = this.pieces.flatMap((piece) => {
      const start = left;
      left = Math.max(0, left - piece.length);
      if (start < piece.length) return [piece.subarray(start)];
      freeBytes(piece);
      return [];
    });
    return taken;
  }
}
