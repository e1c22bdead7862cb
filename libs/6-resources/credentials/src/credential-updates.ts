import type { Database } from '#database';
import type { Standing } from './credential-standings.js';

export interface CredentialUpdate {
  set: string;
  /** The statement's parameters, starting at `$3`. */
  values?: unknown[];
  where?: string;
}

/** What a credential's row says after an update. */
export interface Updated {
  unansweredPins: number;
}

/**
 * Updates a credential unless it has been renewed, since a call's result applies only to the
 * version that made the call. Returns undefined if nothing changed.
 */
export async function updateVersion(
  database: Database,
  { id, version }: Pick<Standing, 'id' | 'version'>,
  { set, values = [], where = 'true' }: CredentialUpdate,
): Promise<Updated | undefined> {
  const [updated] = await database.query<Updated>(
    `UPDATE credentials SET ${set} WHERE id = $1 AND version = $2 AND ${where}
     RETURNING unanswered_pins AS "unansweredPins"`,
    [id, version, ...values],
  );
  return updated;
}
