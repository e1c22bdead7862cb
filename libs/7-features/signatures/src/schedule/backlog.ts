import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '#database';
import type { QuillgateError } from '#errors';
import type { Kept } from './claim.js';

/** Ending signatures holds the signer's lock, so it is done this many at a time. */
export const END_STEP = 100;

/** The signatures that wait for a slot. */
@Injectable()
export class Backlog {
  constructor(private readonly database: Database) {}

  /** Ends those that have not started, and returns their ids. */
  async end(
    signer: string,
    ids: string[],
    error: QuillgateError,
    { sql = this.database, kept = {} }: { sql?: Sql; kept?: Record<string, Kept> } = {},
  ): Promise<string[]> {
    const rows = await sql.query<{ id: string }>(
      'SELECT id FROM end_unstarted($1, $2, $3, $4) AS id',
      [signer, ids, error.report, kept],
    );
    return rows.map(({ id }) => id);
  }

  /** Up to `limit` signatures that have waited past their expiry, grouped by signer. */
  overdue(limit: number): Promise<{ signer: string; ids: string[] }[]> {
    return this.database.query('SELECT signer, array_agg(id) AS ids FROM overdue($1) GROUP BY 1', [
      limit,
    ]);
  }
}
