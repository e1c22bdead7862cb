import { Injectable } from '@nestjs/common';
import { escapeLiteral } from 'pg';
import { MIB } from '#data';
import { Batcher, Database, inOrderOf } from '#database';
import { Gone } from '#errors';
import { KeyedLimit } from '#lifecycle';
import { Log } from '#log';
import { Bucket } from './bucket.js';

/** Most documents are no larger than this. Reads of this size are batched into one statement. */
const SMALL_BYTES = MIB / 16;
/** A slice holds a connection and the event loop for about a millisecond. */
const SLICE_BYTES = MIB;
/** Small rows keep Postgres and its driver from growing a buffer for the whole slice. */
const ROW_BYTES = MIB / 16;
/** A slice from the bucket costs a round trip, and holds no connection to Postgres. */
const OBJECT_SLICES_AT_ONCE = 8;

export interface StoredBlob {
  id: string;
  encryptedKey: Buffer;
  size: number;
  inBucket: boolean;
  /** All of it, if it is small and lies in Postgres. */
  whole: Buffer | null;
}

/**
 * Reads encrypted blobs from Postgres or the bucket. An organization reads one slice from Postgres
 * at a time, however many large documents it is working on.
 */
@Injectable()
export class Ciphertexts {
  private readonly finds = new Batcher((ids: string[]) => this.findAll(ids));
  private readonly slices = new KeyedLimit(1);
  private readonly laterObjectSlices = new KeyedLimit(OBJECT_SLICES_AT_ONCE);

  constructor(
    private readonly database: Database,
    private readonly bucket: Bucket,
    private readonly log: Log,
  ) {}

  async find(organizationId: string, id: string): Promise<StoredBlob> {
    const blob = await this.finds.add(id, { owner: organizationId, bytes: SMALL_BYTES / 2 });
    if (!blob) throw new Gone('content');
    return blob;
  }

  /** Some of the bytes from an offset on. */
  async slice(organizationId: string, blob: StoredBlob, offset: number): Promise<Buffer> {
    if (blob.whole) return blob.whole;
    if (!blob.inBucket) return this.slices.run(organizationId, () => this.readSlice(blob, offset));
    const read = (): Promise<Buffer> => this.readObject(blob.id, offset);
    return offset === 0 ? read() : this.laterObjectSlices.run(organizationId, read);
  }

  private async findAll(ids: string[]): Promise<(StoredBlob | undefined)[]> {
    const rows = await this.database.query<StoredBlob>(
      `SELECT id, encrypted_key AS "encryptedKey", coalesce(object_size, octet_length(ciphertext)) AS size,
         object_size IS NOT NULL AS "inBucket",
         CASE WHEN octet_length(ciphertext) <= ${SMALL_BYTES} THEN ciphertext END AS whole
       FROM blobs WHERE id = ANY ($1)`,
      [ids],
    );
    return inOrderOf(ids, rows);
  }

  private async readSlice({ id, size }: StoredBlob, offset: number): Promise<Buffer> {
    const length = Math.min(SLICE_BYTES, size - offset);
    const bytes = await this.database.readBytes(
      `SELECT substring(ciphertext FROM generate_series(${offset + 1}, ${offset + length}, ${ROW_BYTES})
         FOR ${ROW_BYTES})
       FROM blobs WHERE id = ${escapeLiteral(id)}`,
      length,
    );
    if (bytes.length < length) throw new Gone('content');
    return bytes;
  }

  private async readObject(id: string, offset: number): Promise<Buffer> {
    const bytes = await this.bucket.read(id, offset, SLICE_BYTES);
    if (bytes?.length) return bytes;
    const rows = await this.database.query('SELECT FROM blobs WHERE id = $1', [id]);
    // This happens after a restore, for content that has been erased since the backup.
    if (rows.length > 0) this.log.error({ blobId: id }, 'the bucket has lost an object');
    throw new Gone('content');
  }
}
