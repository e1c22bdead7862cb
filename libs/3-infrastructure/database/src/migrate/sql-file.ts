import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import pg from 'pg';
import { StartupError } from '#errors';

export type Queryable = Pick<pg.Pool, 'query'>;

/** A migration, or a database function. */
export interface SqlFile {
  name: string;
  sql: string;
  checksum: string;
}

export async function readSqlFile(name: string, path: string): Promise<SqlFile> {
  // A checkout with Windows line ends holds the same file.
  const sql = (await readFile(path, 'utf8')).replaceAll('\r\n', '\n');
  return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
}

export async function runSqlFile(client: Queryable, { name, sql }: SqlFile): Promise<void> {
  try {
    await client.query(sql);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new StartupError(`The migration ${name} failed and was rolled back: ${error.message}`);
  }
}

/** Reads a table that `migrate` itself creates. Returns no rows if it does not exist yet. */
export async function selectIfPresent<Row>(
  client: Queryable,
  table: string,
  select: string,
): Promise<Row[]> {
  const found = await client.query('SELECT WHERE to_regclass($1) IS NOT NULL', [table]);
  return found.rowCount === 0 ? [] : ((await client.query(select)).rows as Row[]);
}

export async function readChecksums(
  client: Queryable,
  table: string,
  select: string,
): Promise<Map<string, string>> {
  const rows = await selectIfPresent<Omit<SqlFile, 'sql'>>(client, table, select);
  return new Map(rows.map(({ name, checksum }) => [name, checksum]));
}
