import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { freeBytes, joinSlices, mapSlices, MIB, newId } from '#data';
import { KeyedLimit } from '#lifecycle';
import { Vault } from '#vault';
import { Ciphertexts, type StoredBlob } from './ciphertexts.js';

const CIPHER = 'aes-256-gcm';
/** Each key encrypts one blob, so the nonce can be fixed. */
const NONCE = Buffer.alloc(12);
const KEY_BYTES = 32;

/** Encrypted content, for a statement to store through `BlobParameters`. */
export interface NewBlob {
  id: string;
  organizationId: string;
  size: number;
  /** The blob's key and its authentication tag, encrypted with the master key. */
  encryptedKey: Buffer;
  /** Null once it lies in the bucket. */
  ciphertext: Buffer | null;
}

/** Encrypts and decrypts content. Each blob has its own key. */
@Injectable()
export class Blobs {
  /** An organization reads one whole blob at a time, which bounds the memory used. */
  private readonly wholeReads = new KeyedLimit(1);

  constructor(
    private readonly ciphertexts: Ciphertexts,
    private readonly vault: Vault,
  ) {}

  async encrypt(organizationId: string, content: Buffer): Promise<NewBlob> {
    const id = newId('blob');
    const key = randomBytes(KEY_BYTES);
    const cipher = createCipheriv(CIPHER, key, NONCE);
    const ciphertext = await mapSlices(content, (slice) => cipher.update(slice));
    cipher.final();
    const encryptedKey = this.vault.encrypt(Buffer.concat([key, cipher.getAuthTag()]), id);
    return { id, organizationId, size: ciphertext.length, encryptedKey, ciphertext };
  }

  async read(organizationId: string, id: string): Promise<Buffer> {
    const blob = await this.ciphertexts.find(organizationId, id);
    const gather = (): Promise<Buffer> => joinSlices(this.decrypt(organizationId, blob), blob.size);
    return blob.size > MIB ? this.wholeReads.run(organizationId, gather) : gather();
  }

  /**
   * Streams the blobs' contents in order. A blob's last slice is yielded only if the whole blob is
   * intact.
   */
  async *stream(organizationId: string, ids: string[]): AsyncGenerator<Buffer> {
    const blobs = await Promise.all(ids.map((id) => this.ciphertexts.find(organizationId, id)));
    for (const blob of blobs) yield* this.decrypt(organizationId, blob);
  }

  private async *decrypt(organizationId: string, blob: StoredBlob): AsyncGenerator<Buffer> {
    const keyAndTag = this.vault.decrypt(blob.encryptedKey, blob.id);
    const decipher = createDecipheriv(CIPHER, keyAndTag.subarray(0, KEY_BYTES), NONCE);
    decipher.setAuthTag(keyAndTag.subarray(KEY_BYTES));
    let offset = 0;
    do {
      const ciphertext = await this.ciphertexts.slice(organizationId, blob, offset);
      const slice = decipher.update(ciphertext);
      // Readers in the same batch share `whole`.
      if (!blob.whole) freeBytes(ciphertext);
      offset += slice.length;
      // An empty slice before the end fails here too, and does not loop.
      if (offset >= blob.size || slice.length === 0) decipher.final();
      yield slice;
    } while (offset < blob.size);
  }
}
