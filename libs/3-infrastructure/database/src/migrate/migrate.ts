import pg from 'pg';
import { StartupError } from '#errors';
import { GENERATION, isNewer, readVersion, writeVersion } from './database-version.js';
import { applyFunction, dropFunctions, findChangedFunctions } from './function-files.js';
import { type Queryable, selectIfPresent } from './sql-file.js';
import { applyMigration, CREATE_HISTORY, findPendingMigrations } from './table-migrations.js';

/** The advisory lock that Prisma uses, so that this and `prisma migrate` never run at once. */
const ADVISORY_LOCK = 72707369;

/** The names of what was applied, or would be. */
export interface Changes {
  migrations: string[];
  functions: string[];
}

/** Applies all pending changes in one transaction. Concurrent runs are safe. */
export async function migrate(databaseUrl: string): Promise<Changes> {
  const client = await connect(databaseUrl);
  try {
    // Ending the session frees the locks, and rolls back a migration that failed.
    await client.query('SELECT pg_advisory_lock($1)', [ADVISORY_LOCK]);
    await client.query(CREATE_HISTORY);
    await client.query('BEGIN');
    const changes = await applyChanges(client);
    await client.query('COMMIT');
    return changes;
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new StartupError(`The database of DATABASE_URL cannot be migrated: ${error.message}`);
  } finally {
    await client.end();
  }
}

export async function pendingChanges(client: Queryable): Promise<Changes> {
  const migrations = await findPendingMigrations(client);
  const functions = isNewer(await readVersion(client)) ? [] : await findChangedFunctions(client);
  return { migrations: migrations.map(nameOf), functions: functions.map(nameOf) };
}

async function applyChanges(client: Queryable): Promise<Changes> {
  const migrations = await findPendingMigrations(client);
  const version = await readVersion(client);
  if (isNewer(version)) return { migrations: [], functions: [] };

  if (version.generation < GENERATION) {
    await keepProcessesOut(client);
    await dropFunctions(client);
  }
  for (const migration of migrations) await applyMigration(client, migration);
  const functions = await findChangedFunctions(client);
  for (const file of functions) await applyFunction(client, file);
  await writeVersion(client);
  return { migrations: migrations.map(nameOf), functions: functions.map(nameOf) };
}

/** Refuses while a process is connected. Until the commit, none can connect: see `join_service`. */
async function keepProcessesOut(client: Queryable): Promise<void> {
  await client.query(`SELECT pg_advisory_xact_lock(hashtext('join_service'), 0)`);
  const connected = await selectIfPresent(
    client,
    'master_keys',
    `SELECT FROM connections_stating('has keys')`,
  );
  if (connected.length > 0) {
    throw new StartupError(
      'A process of an older release is connected, and could not work with the new database. ' +
        'Nothing was changed. Stop every api and worker process, then run `quillgate migrate` ' +
        'again. Accepted signatures wait meanwhile.',
    );
  }
}

async function connect(connectionString: string): Promise<pg.Client> {
  try {
    const client = new pg.Client({ connectionString, connectionTimeoutMillis: 10_000 });
    // A lost connection also fails the query under way, which reports it.
    client.on('error', () => undefined);
    await client.connect();
    return client;
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    throw new StartupError(`Cannot connect to DATABASE_URL: ${message || code}`);
  }
}

function nameOf({ name }: { name: string }): string {
  return name;
}
