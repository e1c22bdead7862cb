import { type Queryable, selectIfPresent } from './sql-file.js';

/**
 * Processes can share a database only if they are of one generation. Raise it when an older process
 * could not work with what this release stores, or when a function's arguments or result change.
 */
export const GENERATION = 4;

/** Raise it with any change to a function, so that an older `migrate` leaves the function alone. */
export const FUNCTION_REVISION = 4;

export interface DatabaseVersion {
  generation: number;
  functionRevision: number;
}

/** Both are 0 in a database that is empty, or that 0.1.0 made. */
export async function readVersion(client: Queryable): Promise<DatabaseVersion> {
  const [version] = await selectIfPresent<DatabaseVersion>(
    client,
    'database_version',
    'SELECT generation, function_revision AS "functionRevision" FROM database_version',
  );
  return version ?? { generation: 0, functionRevision: 0 };
}

export function isNewer({ generation, functionRevision }: DatabaseVersion): boolean {
  return generation > GENERATION || functionRevision > FUNCTION_REVISION;
}

export async function writeVersion(client: Queryable): Promise<void> {
  await client.query('DELETE FROM database_version');
  await client.query('INSERT INTO database_version VALUES ($1, $2)', [
    GENERATION,
    FUNCTION_REVISION,
  ]);
}
