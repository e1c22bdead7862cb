import { createCipheriv, createDecipheriv, type DecipherGCM, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, forEachSlice, Gone, KeyedLimit, Log, MIB, newId, Vault } from '#platform';
import { Bucket } from './bucket.js';

const CIPHER = 'aes-256-gcm';
/** Each key encrypts one blob, so the nonce can be fixed. */
const NONCE = Buffer.alloc(12);
const KEY_BYTES = 32;
/** A slice holds a connection and the event loop for about a millisecond. */
const SLICE_BYTES = MIB / 2;
/** A slice from the bucket costs a round trip, and holds no connection to Postgres. */
const OBJECT_SLICE_BYTES = MIB;
const OBJECT_SLICES_AT_ONCE = 8;

/** Encrypted content, for a statement to pass to `store_blob`. */
export interface NewBlob {
  id: string;
  /** The blob's key and its authentication tag, under the master key. */
  sealedKey: Buffer;
  /** Null once it lies in the bucket. */
  ciphertext: Buffer | null;
}

interface Slice {
  sealedKey: Buffer;
  size: number;
  inBucket: boolean;
  bytes: Buffer;
}

@Injectable()
export class Blobs {
  // Past a blob's first slice, an organization reads one slice at a time, however many large
  // documents it has in hand. Whole reads also go one after another, which bounds their memory.
  private readonly laterSlices = new KeyedLimit(1);
  private readonly wholeReads = new KeyedLimit(1);
  private readonly laterObjectSlices = new KeyedLimit(OBJECT_SLICES_AT_ONCE);

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly bucket: Bucket,
    private readonly log: Log,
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

  async read(organizationId: string, id: string): Promise<Buffer> {
    const first = await this.readSlice(id, 0);
    const gather = async (): Promise<Buffer> => {
      const content = Buffer.allocUnsafe(first.size);
      let offset = 0;
      for await (const bytes of this.decrypt(organizationId, id, first)) {
        offset += bytes.copy(content, offset);
      }
      return content;
    };
    return first.size > first.bytes.length ? this.wholeReads.run(organizationId, gather) : gather();
  }

  /** The blobs' contents, one after another. A blob's last slice comes only if all of it is intact. */
  async *stream(organizationId: string, ids: string[]): AsyncGenerator<Buffer> {
    for (const id of ids) yield* this.decrypt(organizationId, id, await this.readSlice(id, 0));
  }

  /** Many results, which are always in Postgres, by id. Those erased meanwhile are left out. */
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

  private async *decrypt(organizationId: string, id: string, first: Slice): AsyncGenerator<Buffer> {
    const decipher = this.decipherOf(id, first.sealedKey);
    let bytes = decipher.update(first.bytes);
    const step = first.inBucket ? OBJECT_SLICE_BYTES : SLICE_BYTES;
    for (let offset = step; offset < first.size; offset += step) {
      yield bytes;
      const slice = first.inBucket
        ? this.laterObjectSlices.run(organizationId, () => this.readObject(id, offset))
        : this.laterSlices.run(
            organizationId,
            async () => (await this.readSlice(id, offset)).bytes,
          );
      bytes = decipher.update(await slice);
    }
    decipher.final();
    yield bytes;
  }

  private decipherOf(id: string, sealedKey: Buffer): DecipherGCM {
    const keyAndTag = this.vault.open(sealedKey, id);
    const decipher = createDecipheriv(CIPHER, keyAndTag.subarray(0, KEY_BYTES), NONCE);
    return decipher.setAuthTag(keyAndTag.subarray(KEY_BYTES));
  }

  private async readSlice(id: string, offset: number): Promise<Slice> {
    const [slice] = await this.database.query<Slice>(
      `SELECT sealed_key AS "sealedKey", coalesce(object_size, octet_length(ciphertext)) AS size,
         object_size IS NOT NULL AS "inBucket",
         substring(ciphertext FROM $2::integer + 1 FOR $3::integer) AS bytes
       FROM blobs WHERE id = $1`,
      [id, offset, SLICE_BYTES],
    );
    if (!slice) throw new Gone('content');
    return slice.inBucket ? { ...slice, bytes: await this.readObject(id, offset) } : slice;
  }

  private async readObject(id: string, offset: number): Promise<Buffer> {
    const bytes = await this.bucket.read(id, offset, OBJECT_SLICE_BYTES);
    if (bytes) return bytes;
    const rows = await this.database.query('SELECT FROM blobs WHERE id = $1', [id]);
    // As after a restore, for content that was erased since the backup.
    if (rows.length > 0) this.log.error({ blobId: id }, 'the bucket has lost an object');
    throw new Gone('content');
  }
}
