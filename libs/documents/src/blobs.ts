import { createCipheriv, createDecipheriv, type DecipherGCM, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, forEachSlice, Gone, MIB, newId, Vault } from '#platform';

const CIPHER = 'aes-256-gcm';
/** Each key encrypts one blob, so the nonce can be fixed. */
const NONCE = Buffer.alloc(12);
const KEY_BYTES = 32;
/** Reading in slices bounds both the memory and the time for which one document holds a thread. */
const SLICE_BYTES = 2 * MIB;

/** Encrypted content, for a statement to pass to `store_blob`. */
export interface NewBlob {
  id: string;
  /** The blob's key and its authentication tag, under the master key. */
  sealedKey: Buffer;
  ciphertext: Buffer;
}

interface Slice {
  sealedKey: Buffer;
  size: number;
  bytes: Buffer;
}

@Injectable()
export class Blobs {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async encrypt(content: Buffer): Promise<NewBlob> {
    const id = newId('blob');
    const key = randomBytes(KEY_BYTES);
    const cipher = createCipheriv(CIPHER, key, NONCE);
    const ciphertext = Buffer.allocUnsafe(content.length);
    await forEachSlice(content, (slice, offset) => cipher.update(slice).copy(ciphertext, offset));
    cipher.final();
    const sealedKey = this.vault.seal(Buffer.concat([key, cipher.getAuthTag()]), id);
    return { id, sealedKey, ciphertext };
  }

  async read(id: string): Promise<Buffer> {
    let slice = await this.readSlice(id, 0);
    const decipher = this.decipherOf(id, slice.sealedKey);

    const content = Buffer.allocUnsafe(slice.size);
    let offset = decipher.update(slice.bytes).copy(content);
    while (offset < content.length) {
      slice = await this.readSlice(id, offset);
      offset += decipher.update(slice.bytes).copy(content, offset);
    }
    decipher.final();
    return content;
  }

  /** Many blobs of a few kilobytes, by id. Those erased meanwhile are left out. */
  async readSmall(ids: string[]): Promise<Map<string, Buffer>> {
    if (ids.length === 0) return new Map();
    const rows = await this.database.query<{ id: string; sealedKey: Buffer; ciphertext: Buffer }>(
      'SELECT id, sealed_key AS "sealedKey", ciphertext FROM blobs WHERE id = ANY ($1)',
      [ids],
    );
    return new Map(
      rows.map(({ id, sealedKey, ciphertext }) => {
        const decipher = this.decipherOf(id, sealedKey);
        return [id, Buffer.concat([decipher.update(ciphertext), decipher.final()])];
      }),
    );
  }

  private decipherOf(id: string, sealedKey: Buffer): DecipherGCM {
    const keyAndTag = this.vault.open(sealedKey, id);
    const decipher = createDecipheriv(CIPHER, keyAndTag.subarray(0, KEY_BYTES), NONCE);
    return decipher.setAuthTag(keyAndTag.subarray(KEY_BYTES));
  }

  private async readSlice(id: string, offset: number): Promise<Slice> {
    const [slice] = await this.database.query<Slice>(
      `SELECT sealed_key AS "sealedKey", octet_length(ciphertext) AS size,
         substring(ciphertext FROM $2::integer + 1 FOR $3::integer) AS bytes
       FROM blobs WHERE id = $1`,
      [id, offset, SLICE_BYTES],
    );
    if (!slice) throw new Gone('content');
    return slice;
  }
}
