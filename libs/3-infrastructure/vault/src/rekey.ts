import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '#database';
import { StartupError } from '#errors';
import { ENCRYPTED_COLUMNS, type EncryptedColumn } from './encrypted-columns.js';
import { ID_BYTES, type Vault } from './vault.js';

const LOCKED_ROW_WAIT_MS = 100;

interface Row {
  key: string;
  context: string;
  /** Null unless the value is encrypted with a key other than the current one. */
  stale: Buffer | null;
}

/** Re-encrypts all stored values with the current master key, while the service keeps running. */
export class Rekey {
  private readonly keyId: string;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {
    this.keyId = vault.keyIds[0]!;
  }

  /**
   * Encrypting with the old key is blocked first, so one pass over each table misses nothing.
   * Returns whether a key was retired, now or by an earlier run.
   */
  async run(report: (table: string, moved: number) => void): Promise<boolean> {
    const [row] = await this.database.query<{ barred: boolean }>(
      'SELECT bar_other_keys($1) AS barred',
      [this.keyId],
    );
    if (!row!.barred) {
      throw new StartupError(
        'A running process still encrypts under another key. Restart every process with this ' +
          'QGW_MASTER_KEY, and run this again.',
      );
    }
    for (const column of ENCRYPTED_COLUMNS) report(column.table, await this.moveColumn(column));
    const retired = await this.database.query(
      `UPDATE master_keys SET state = 'retired'
       WHERE state <> 'encrypting' AND id = ANY ($1) RETURNING id`,
      [this.vault.keyIds],
    );
    return retired.length > 0;
  }

  private async moveColumn(column: EncryptedColumn): Promise<number> {
    let moved = 0;
    for (let after = ''; ;) {
      const rows = await this.read(column, after);
      if (rows.length === 0) return moved;
      const stale = rows.filter((row) => row.stale);
      const replaced = stale.length > 0 ? await this.replace(column, stale) : 0;
      moved += replaced;
      // Otherwise a row was locked or has changed, and the step is read again.
      if (replaced === stale.length) after = rows.at(-1)!.key;
      else await sleep(LOCKED_ROW_WAIT_MS);
    }
  }

  private read(
    { table, column, key, context, step }: EncryptedColumn,
    after: string,
  ): Promise<Row[]> {
    return this.database.query(
      `SELECT ${key} AS key, ${context} AS context,
         CASE WHEN substring(${column} FOR ${ID_BYTES}) <> decode($2, 'hex') THEN ${column} END AS stale
       FROM ${table} WHERE ${key} > $1 ORDER BY ${key} LIMIT ${step}`,
      [after, this.keyId],
    );
  }

  /**
   * Updates only values that have not changed since they were read. It never waits for a row lock,
   * so it cannot deadlock. The key range limits any query plan to this step's rows.
   */
  private async replace({ table, column, key }: EncryptedColumn, rows: Row[]): Promise<number> {
    const replaced = await this.database.query(
      `WITH unchanged AS (
         SELECT given.* FROM unnest($1::text[], $2::bytea[], $3::bytea[]) AS given (key, stale, fresh),
           LATERAL (
             SELECT FROM ${table} t WHERE t.${key} = given.key AND t.${column} = given.stale
             FOR NO KEY UPDATE SKIP LOCKED
           ) AS locked
       )
       UPDATE ${table} t SET ${column} = unchanged.fresh FROM unchanged
       WHERE t.${key} = unchanged.key AND t.${key} BETWEEN ($1)[1] AND ($1)[cardinality($1)]
       RETURNING 1`,
      [
        rows.map((row) => row.key),
        rows.map((row) => row.stale),
        rows.map((row) => this.reencrypt(table, row)),
      ],
    );
    return replaced.length;
  }

  private reencrypt(table: string, { key, context, stale }: Row): Buffer {
    try {
      return this.vault.encrypt(this.vault.decrypt(stale!, context), context);
    } catch {
      throw new StartupError(
        `${key} in ${table} is damaged: neither key opens it. Keep both keys, replace or erase ` +
          'it, and run this again.',
      );
    }
  }
}
