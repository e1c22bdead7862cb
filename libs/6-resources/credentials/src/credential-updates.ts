import type { Database } from '#database';
import type { Standing } from './credential-standings.js';

export interface CredentialUpdate {
  set: string;
  /** From `$3` on. */
  values?: unknown[];
  where?: string;
}

/** What a call shows of a credential says nothing of its renewal. False if nothing changed. */
export async function updateVersion(
  database: Database,
  { id, version }: Pick<Standing, 'id' | 'version'>,
  { set, values = [], where = 'true' }: CredentialUpdate,
): Promise<boolean> {
  const changed = await database.query(
    `UPDATE credentials SET ${set} WHERE id = $1 AND version = $2 AND ${where} RETURNING id`,
    [id, version, ...values],
  );
  return changed.length > 0;
}
