import { randomUUID } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '#config';
import { StartupError } from '#errors';
import {
  type Queryable,
  readChecksums,
  readSqlFile,
  runSqlFile,
  type SqlFile,
} from './sql-file.js';

const MIGRATIONS = join(PACKAGE_ROOT, 'prisma/migrations');

/** The table is Prisma's own, so that Prisma's tools can read the history. */
export const CREATE_HISTORY = `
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

/** The migrations that the database lacks. Those of a newer release, already applied, do no harm. */
export async function findPendingMigrations(client: Queryable): Promise<SqlFile[]> {
  const applied = await readChecksums(
    client,
    '_prisma_migrations',
    `SELECT migration_name AS name, checksum FROM _prisma_migrations
     WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL`,
  );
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

export async function applyMigration(client: Queryable, migration: SqlFile): Promise<void> {
  await runSqlFile(client, migration);
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), migration.checksum, migration.name],
  );
}

async function readMigrations(): Promise<SqlFile[]> {
  const entries = await readdir(MIGRATIONS, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  return Promise.all(
    names.sort().map((name) => readSqlFile(name, join(MIGRATIONS, name, 'migration.sql'))),
  );
}
