import type { TrustedListConfig } from '#config';
import type { Sql } from '#database';
import type { ListPointer } from '#trusted-lists';
import type { Validators } from './download-list.js';

const REFRESH_AFTER = '6 hours';
const RETRY_AFTER = '15 minutes';
/** If its process dies, another takes a fetch over after this long. */
const CLAIMED_FOR = '90 seconds';

/** The `part` of the configured URL. A national list's is its territory. */
export const CONFIGURED_URL = '';

/** A row of `trusted_list_sources` that this process has claimed. */
export interface Source extends Validators {
  name: string;
  part: string;
  url: string;
  attempt: number;
}

export interface Failure {
  name: string;
  /** Null if the configured URL has never given a good list. */
  territory: string | null;
  error: string;
}

export type Outcome = { error: string } | (Validators & { territory?: string });

const CLAIM = `UPDATE trusted_list_sources
  SET attempt = attempt + 1, due_at = queue_now() + interval '${CLAIMED_FOR}'`;
const CLAIMED = 'RETURNING name, part, url, attempt, etag, last_modified AS "lastModified"';

/** Without `url`, nothing is fetched for a name, not even its national lists. */
function fetchedNames(configs: TrustedListConfig[]): string[] {
  return configs.filter(({ url }) => url).map(({ name }) => name);
}

/** A source that is new, or has another URL or other signers, is due at once and without conditions. */
async function putSources(
  sql: Sql,
  name: string,
  sources: { part: string; url: string; signers: string[] }[],
): Promise<void> {
  await sql.query(
    `INSERT INTO trusted_list_sources AS old (name, part, url, signers, territory, due_at)
     SELECT $1, part, url, signers, nullif(part, ''), queue_now()
     FROM jsonb_to_recordset($2) AS given (part text, url text, signers text[])
     ON CONFLICT (name, part) DO UPDATE
     SET url = excluded.url, signers = excluded.signers, due_at = excluded.due_at,
       etag = NULL, last_modified = NULL, attempt = old.attempt + 1
     WHERE (old.url, old.signers) <> (excluded.url, excluded.signers)`,
    [name, JSON.stringify(sources)],
  );
}

export async function putConfiguredSource(
  sql: Sql,
  { name, url, signers }: TrustedListConfig,
): Promise<void> {
  if (url) await putSources(sql, name, [{ part: CONFIGURED_URL, url, signers }]);
}

export async function replaceNationalSources(
  tx: Sql,
  name: string,
  pointers: ListPointer[],
): Promise<void> {
  const sources = pointers.map(({ territory, ...rest }) => ({ part: territory, ...rest }));
  await tx.query('DELETE FROM trusted_list_sources WHERE name = $1 AND part <> ALL ($2)', [
    name,
    [CONFIGURED_URL, ...sources.map(({ part }) => part)],
  ]);
  await putSources(tx, name, sources);
}

export function claimDueSources(
  sql: Sql,
  configs: TrustedListConfig[],
  limit: number,
): Promise<Source[]> {
  return sql.query(
    `WITH due AS MATERIALIZED (
       SELECT name, part FROM trusted_list_sources
       WHERE name = ANY ($1) AND due_at <= queue_now()
       ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED
     )
     ${CLAIM} WHERE (name, part) IN (SELECT * FROM due) ${CLAIMED}`,
    [fetchedNames(configs), limit],
  );
}

/** Whether it is due or not. An attempt that is under way can then record nothing. */
export async function claimSource(
  sql: Sql,
  name: string,
  part: string,
): Promise<Source | undefined> {
  const text = `${CLAIM} WHERE name = $1 AND part = $2 ${CLAIMED}`;
  return (await sql.query<Source>(text, [name, part]))[0];
}

/** A failure keeps the validators of the last good list. Returns whether the attempt still counts. */
export async function recordOutcome(
  sql: Sql,
  { name, part, attempt, etag, lastModified }: Source,
  outcome: Outcome,
): Promise<boolean> {
  const changes = { etag, lastModified, error: null, territory: null, ...outcome };
  const updated = await sql.query(
    `UPDATE trusted_list_sources
     SET etag = $4, last_modified = $5, error = $6, territory = coalesce($7, territory),
       due_at = queue_now() + $8::interval
     WHERE name = $1 AND part = $2 AND attempt = $3 RETURNING name`,
    [
      name,
      part,
      attempt,
      changes.etag,
      changes.lastModified,
      changes.error,
      changes.territory,
      changes.error ? RETRY_AFTER : REFRESH_AFTER,
    ],
  );
  return updated.length > 0;
}

/** An import makes up for a failed fetch, and what the server said of its own copy no longer holds. */
export async function recordImport(sql: Sql, name: string, territory: string): Promise<void> {
  await sql.query(
    `UPDATE trusted_list_sources SET error = NULL, etag = NULL, last_modified = NULL
     WHERE name = $1 AND coalesce(territory, $2) = $2`,
    [name, territory],
  );
}

export function sourceFailures(sql: Sql, configs: TrustedListConfig[]): Promise<Failure[]> {
  return sql.query(
    `SELECT name, territory, error FROM trusted_list_sources
     WHERE name = ANY ($1) AND error IS NOT NULL ORDER BY part`,
    [fetchedNames(configs)],
  );
}
