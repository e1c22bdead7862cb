import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import pg from 'pg';
import { StartupError } from '../errors/startup-error.js';

// The build puts this file one folder deeper, under dist/.
const ROOT = import.meta.url.endsWith('.ts') ? '../../../..' : '../../../../..';
const MIGRATIONS = new URL(`${ROOT}/prisma/migrations/`, import.meta.url);

// The lock and the table are Prisma's own, so `prisma migrate deploy` can stand in for this.
const ADVISORY_LOCK = 72707369;
const CREATE_HISTORY = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id                  varchar(36) PRIMARY KEY,
    checksum            varchar(64) NOT NULL,
    finished_at         timestamptz,
    migration_name      varchar(255) NOT NULL,
    logs                text,
    rolled_back_at      timestamptz,
    started_at          timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

type Queryable = Pick<pg.Pool, 'query'>;

interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

/** Applies what the database lacks, and answers those names. Any number may run at once. */
export async function migrate(databaseUrl: string): Promise<string[]> {
  const client = await connect(databaseUrl);
  try {
    // Ending the session frees the lock, and rolls back a migration that failed.
    await client.query('SELECT pg_advisory_lock($1)', [ADVISORY_LOCK]);
    await client.query(CREATE_HISTORY);
    const pending = await findPending(client);
    for (const migration of pending) await apply(client, migration);
    return pending.map(({ name }) => name);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new StartupError(`The database of DATABASE_URL cannot be migrated: ${error.message}`);
  } finally {
    await client.end();
  }
}

/** The names that `migrate` would apply. Those of a newer release, already applied, do no harm. */
export async function pendingMigrations(client: Queryable): Promise<string[]> {
  return (await findPending(client)).map(({ name }) => name);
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

async function findPending(client: Queryable): Promise<Migration[]> {
  const applied = await readChecksums(client);
  const migrations = await readMigrations();
  const edited = migrations.find(
    ({ name, checksum }) => applied.has(name) && applied.get(name) !== checksum,
  );
  if (edited) {
    throw new StartupError(
      `The migration ${edited.name} differs from the one that was applied to this database.`,
    );
  }
  return migrations.filter(({ name }) => !applied.has(name));
}

async function readChecksums(client: Queryable): Promise<Map<string, string>> {
  const history = await client.query(`SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL`);
  if (history.rowCount === 0) return new Map();
  const { rows } = await client.query<{ name: string; checksum: string }>(`
    SELECT migration_name AS name, checksum
    FROM _prisma_migrations
    WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL`);
  return new Map(rows.map(({ name, checksum }) => [name, checksum]));
}

async function readMigrations(): Promise<Migration[]> {
  const entries = await readdir(MIGRATIONS, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.sort().map(async (name) => {
      const text = await readFile(new URL(`${name}/migration.sql`, MIGRATIONS), 'utf8');
      // A checkout with Windows line ends holds the same migration.
      const sql = text.replaceAll('\r\n', '\n');
      return { name, sql, checksum: createHash('sha256').update(sql).digest('hex') };
    }),
  );
}

async function apply(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  await client.query('BEGIN');
  try {
    await client.query(sql);
  } catch (error) {
    if (!(error instanceof pg.DatabaseError)) throw error;
    throw new StartupError(`The migration ${name} failed and was rolled back: ${error.message}`);
  }
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
  await client.query('COMMIT');
}
