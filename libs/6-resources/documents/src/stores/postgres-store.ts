import { escapeLiteral } from 'pg';
import type { Database } from '#database';
import { STORED_SEGMENT_BYTES } from '../content/encoding.js';
import type { ContentStore, Range } from './content-store.js';

/** One row for each segment. */
export class PostgresStore implements ContentStore {
  constructor(private readonly database: Database) {}

  async put(id: string, segment: number, bytes: Buffer): Promise<void> {
    await this.database.query('INSERT INTO content_segments VALUES ($1, $2, $3)', [
      id,
      segment,
      bytes,
    ]);
  }

  read({ id, offset, length }: Range): Promise<Buffer> {
    const segment = Math.floor(offset / STORED_SEGMENT_BYTES);
    const row = `content_segments WHERE blob_id = ${escapeLiteral(id)} AND number = ${segment}`;
    return this.readColumn(row, offset % STORED_SEGMENT_BYTES, length);
  }

  /** For a blob that lies in its own row, and in no store. */
  readInRow({ id, offset, length }: Range): Promise<Buffer> {
    return this.readColumn(`blobs WHERE id = ${escapeLiteral(id)}`, offset, length);
  }

  async delete(id: string): Promise<void> {
    await this.database.query('DELETE FROM content_segments WHERE blob_id = $1', [id]);
  }

  private readColumn(row: string, offset: number, length: number): Promise<Buffer> {
    return this.database.readBytes(
      { column: 'ciphertext', row, offset },
      Buffer.allocUnsafe(length),
    );
  }
}
