import { Injectable } from '@nestjs/common';
import { escapeLiteral } from 'pg';
import { Database, Gone, inOrderOf, KeyedLimit, Log, MIB, SharedTrips } from '#platform';
import { Bucket } from './bucket.js';

/** Holds most documents whole, and is little enough for many readers to share a statement. */
const START_BYTES = MIB / 16;
/** A slice holds a connection and the event loop for about a millisecond. */
const SLICE_BYTES = MIB;
/** A slice from the bucket costs a round trip, and holds no connection to Postgres. */
const OBJECT_SLICES_AT_ONCE = 8;

/** A stored blob, with its first bytes. */
export interface BlobStart {
  id: string;
  sealedKey: Buffer;
  size: number;
  inBucket: boolean;
  bytes: Buffer;
}

/**
 * Reads blobs as they are stored, in Postgres or the bucket. Past a blob's start, an organization
 * reads one slice at a time, however many large documents it has in hand.
 */
@Injectable()
export class Ciphertexts {
  private readonly starts = new SharedTrips((ids: string[]) => this.readStarts(ids));
  private readonly slices = new KeyedLimit(1);
  private readonly objectSlices = new KeyedLimit(OBJECT_SLICES_AT_ONCE);

  constructor(
    private readonly database: Database,
    private readonly bucket: Bucket,
    private readonly log: Log,
  ) {}

  async start(organizationId: string, id: string): Promise<BlobStart> {
    const start = await this.starts.ride(id, { owner: organizationId, bytes: START_BYTES / 2 });
    if (!start) throw new Gone('content');
    return start.inBucket ? { ...start, bytes: await this.readObject(id, 0) } : start;
  }

  slice(organizationId: string, { id, inBucket }: BlobStart, offset: number): Promise<Buffer> {
    return inBucket
      ? this.objectSlices.run(organizationId, () => this.readObject(id, offset))
      : this.slices.run(organizationId, () => this.readSlice(id, offset));
  }

  private async readStarts(ids: string[]): Promise<(BlobStart | undefined)[]> {
    const rows = await this.database.query<BlobStart>(
      `SELECT id, sealed_key AS "sealedKey", coalesce(object_size, octet_length(ciphertext)) AS size,
         object_size IS NOT NULL AS "inBucket", substring(ciphertext FOR ${START_BYTES}) AS bytes
       FROM blobs WHERE id = ANY ($1)`,
      [ids],
    );
    return inOrderOf(ids, rows);
  }

  private async readSlice(id: string, offset: number): Promise<Buffer> {
    const bytes = await this.database.readBytes(
      `SELECT substring(ciphertext FROM ${offset + 1} FOR ${SLICE_BYTES}) FROM blobs
       WHERE id = ${escapeLiteral(id)}`,
    );
    if (!bytes?.length) throw new Gone('content');
    return bytes;
  }

  private async readObject(id: string, offset: number): Promise<Buffer> {
    const bytes = await this.bucket.read(id, offset, SLICE_BYTES);
    if (bytes?.length) return bytes;
    const rows = await this.database.query('SELECT FROM blobs WHERE id = $1', [id]);
    // As after a restore, for content that was erased since the backup.
    if (rows.length > 0) this.log.error({ blobId: id }, 'the bucket has lost an object');
    throw new Gone('content');
  }
}
