import { escapeLiteral } from 'pg';
import type { TrustedListConfig } from '#config';
import type { Database, Sql } from '#database';
import type { TrustedList } from '#trusted-lists';
import { type StoredList, thoseThatCount } from './stored-list.js';

/** The lists that count, in the order of the configuration. A list of lists precedes its own. */
export async function storedLists(sql: Sql, configs: TrustedListConfig[]): Promise<StoredList[]> {
  const stored = await sql.query<StoredList>(
    `SELECT name, territory, sequence, next_update AS "nextUpdate", services, sha256, signer,
       vouchers, links
     FROM trusted_lists WHERE name = ANY ($1) ORDER BY territory`,
    [configs.map(({ name }) => name)],
  );
  return thoseThatCount(stored, configs);
}

/**
 * Reads a list's services straight into shared memory, from where threads read them without a copy.
 * Undefined if another issue has replaced it.
 */
export async function servicesOf(
  database: Database,
  { name, territory, sha256 }: StoredList,
): Promise<Buffer | undefined> {
  const key = [name, territory, sha256];
  const row = 'trusted_lists WHERE (name, territory, sha256)';
  const [found] = await database.query<{ size: number }>(
    `SELECT octet_length(content) AS size FROM ${row} = ($1, $2, $3)`,
    key,
  );
  if (!found) return undefined;
  const services = await database.readBytes(
    { column: 'content', row: `${row} = (${key.map(escapeLiteral).join()})` },
    Buffer.from(new SharedArrayBuffer(found.size)),
  );
  return services.length === found.size ? services : undefined;
}

/** Until the transaction ends, nobody else stores a list under this name. */
export async function lockLists(tx: Sql, name: string): Promise<void> {
  await tx.query(
    "SELECT pg_advisory_xact_lock(hashtext('trusted_lists') # lock_space(), hashtext($1))",
    [name],
  );
}

export async function storeList(
  tx: Sql,
  list: TrustedList,
  { name, sha256, vouchers }: Pick<StoredList, 'name' | 'sha256' | 'vouchers'>,
): Promise<void> {
  const { ownSigners, pointers } = list;
  await tx.query('DELETE FROM trusted_lists WHERE name = $1 AND territory = $2', [
    name,
    list.territory,
  ]);
  await tx.query(
    `INSERT INTO trusted_lists
       (name, territory, sequence, next_update, services, sha256, signer, vouchers, links, content)
     VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)`,
    [
      name,
      list.territory,
      list.sequence,
      list.nextUpdate,
      list.serviceCount,
      sha256,
      list.signer.sha256,
      vouchers,
      list.isListOfLists ? JSON.stringify({ ownSigners, pointers }) : null,
      list.services,
    ],
  );
}

export async function keepOnlyLists(tx: Sql, name: string, territories: string[]): Promise<void> {
  await tx.query('DELETE FROM trusted_lists WHERE name = $1 AND territory <> ALL ($2)', [
    name,
    territories,
  ]);
}
