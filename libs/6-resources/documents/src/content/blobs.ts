import { Injectable } from '@nestjs/common';
import { bulkTurns, forEachSlice, joinSlices, MIB } from '#data';
import { KeyedLimit } from '#lifecycle';
import { Vault } from '#vault';
import { LooseObjects } from '../stores/loose-objects.js';
import { Ciphertexts } from './ciphertexts.js';
import { type Content, ContentWriter } from './content-writer.js';
import {
  CHUNK_BYTES,
  ENCODING,
  encryptChunks,
  SEGMENT_BYTES,
  storedOffsetOf,
  storedSizeOf,
} from './encoding.js';
import type { KeptStart } from './kept-start.js';
import { BlobKey, type NewBlob } from './new-blob.js';
import { ChunkedBlob, type OpenBlob, type ReadStored, UnchunkedBlob } from './open-blob.js';
import { WideSlices } from './wide-slices.js';

/** Content, each piece under a key of its own. */
@Injectable()
export class Blobs {
  /** An organization's whole reads go one after another, which bounds their memory. */
  private readonly wholeReads = new KeyedLimit(1);
  private readonly wideSlices = new WideSlices();

  constructor(
    private readonly ciphertexts: Ciphertexts,
    private readonly objects: LooseObjects,
    private readonly vault: Vault,
  ) {}

  receive(organizationId: string, start?: KeptStart): ContentWriter {
    return new ContentWriter(organizationId, this.objects, this.vault, start);
  }

  /** Content that has been received and not committed, in a buffer of its own. */
  async readReceived(content: Content): Promise<Buffer> {
    if (content.bytes) return Buffer.from(new Uint8Array(content.bytes).buffer);
    return joinSlices(this.slicesOf(content), content.size);
  }

  /** The same in slices. Content that is in memory is not copied. */
  async *slicesOf({ bytes, blob }: Content): AsyncGenerator<Buffer> {
    if (bytes) {
      yield bytes;
      return;
    }
    yield* this.openNew(blob).slices();
  }

  /** A blob that this process has made, and not committed. */
  openNew(blob: NewBlob): OpenBlob {
    const read: ReadStored = async (offset, length) =>
      blob.ciphertext
        ? // A copy, since the reader frees what it is given.
          Buffer.from(blob.ciphertext.subarray(offset, offset + length))
        : this.objects.read(blob, offset, length);
    return new ChunkedBlob(this.vault.decrypt(blob.encryptedKey, blob.id), read);
  }

  /** Content as a statement can commit it. */
  blobOf(organizationId: string, content: Content): Promise<NewBlob> | NewBlob {
    return content.blob ?? this.encrypt(organizationId, content.bytes);
  }

  async encrypt(organizationId: string, content: Buffer): Promise<NewBlob> {
    const [key, size] = [new BlobKey(), content.length];
    const ciphertext = Buffer.allocUnsafe(storedSizeOf(size));
    if (size === 0) encryptChunks(key.bytes, content, 0, ciphertext);
    await forEachSlice(content, (slice, offset) => {
      encryptChunks(key.bytes, slice, offset, ciphertext.subarray(storedOffsetOf(offset)));
    });
    return key.toBlob(this.vault, { organizationId, size, ciphertext });
  }

  /** As `encrypt`, but into the store, with no second copy in memory. It also hashes the content. */
  async store(organizationId: string, content: Buffer): Promise<{ blob: NewBlob; sha256: Buffer }> {
    const writer = this.receive(organizationId);
    try {
      // Views, since the writer would free the buffer itself.
      for (let start = 0; start < content.length; start += SEGMENT_BYTES / 2) {
        await bulkTurns.next(organizationId);
        await writer.write(content.subarray(start, start + SEGMENT_BYTES / 2));
      }
      const { blob, sha256 } = await writer.end(0);
      await writer.stored();
      return { blob: blob!, sha256 };
    } catch (error) {
      void writer.discard();
      throw error;
    }
  }

  async open(organizationId: string, id: string): Promise<OpenBlob> {
    const blob = await this.ciphertexts.find(organizationId, id);
    const secret = this.vault.decrypt(blob.encryptedKey, id);
    const read: ReadStored = (offset, length) =>
      this.ciphertexts.read(organizationId, blob, offset, length);
    return blob.encoding === ENCODING
      ? new ChunkedBlob(secret, read)
      : new UnchunkedBlob(secret, read, blob.size);
  }

  async read(organizationId: string, id: string): Promise<Buffer> {
    const blob = await this.open(organizationId, id);
    const gather = (): Promise<Buffer> => joinSlices(blob.slices(), blob.size);
    return blob.size > MIB ? this.wholeReads.run(organizationId, gather) : gather();
  }

  /**
   * The blobs' contents, one after another, for a client that may stop reading. Ask for a slice only
   * once the last is out of memory. After a second slice, the generator must be ended or returned.
   *
   * @param from Where to begin in the first blob: at the start of a segment.
   */
  async *download(organizationId: string, ids: string[], from = 0): AsyncGenerator<Buffer> {
    const blobs = await Promise.all(ids.map((id) => this.open(organizationId, id)));
    let asked = 0;
    let giveBack: (() => void) | undefined;
    const mostBytes = (): number => {
      giveBack?.();
      giveBack = asked++ > 0 ? this.wideSlices.take(organizationId) : undefined;
      return giveBack ? SEGMENT_BYTES : CHUNK_BYTES;
    };
    try {
      for (const blob of blobs) yield* blob.slices(mostBytes, blob === blobs[0] ? from : 0);
    } finally {
      giveBack?.();
    }
  }
}
