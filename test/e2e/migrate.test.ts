import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readFunctionFiles } from '../../libs/3-infrastructure/database/src/migrate/function-files.js';
import {
  migrate,
  pendingChanges,
} from '../../libs/3-infrastructure/database/src/migrate/migrate.js';
import { runCommand } from '../support/command.js';
import { schemaDiff } from '../support/schema-diff.js';
import { query, type Servers, startServers } from '../support/servers.js';

const schema = readdirSync('prisma/schema')
  .map((file) => readFileSync(`prisma/schema/${file}`, 'utf8'))
  .join('\n');
const names = readdirSync('prisma/migrations')
  .filter((name) => /^\d/.test(name))
  .sort();

let servers: Servers;
beforeAll(async () => {
  servers = await startServers();
});
afterAll(() => servers?.stop());

async function pendingAt(url: string) {
  const pool = new pg.Pool({ connectionString: url });
  return (await pendingChanges(pool).finally(() => pool.end())).migrations;
}

describe('quillgate migrate', () => {
  it('needs only DATABASE_URL, and changes nothing the second time', async () => {
    const DATABASE_URL = await servers.createDatabase();
    expect(await pendingAt(DATABASE_URL)).toEqual(names);

    const first = await runCommand(['migrate'], { DATABASE_URL });
    expect(first).toEqual({ code: 0, output: expect.stringContaining(`Applied ${names[0]}`) });
    expect(await pendingAt(DATABASE_URL)).toEqual([]);

    const second = await runCommand(['migrate'], { DATABASE_URL });
    expect(second).toEqual({ code: 0, output: 'The database is up to date.\n' });
  });

  it('applies and records each migration once when many run at once', async () => {
    const url = await servers.createDatabase();
    const applied = await Promise.all(Array.from({ length: 6 }, () => migrate(url)));

    expect(applied.flatMap(({ migrations }) => migrations)).toEqual(names);
    expect(
      await query(url, 'SELECT migration_name, checksum FROM _prisma_migrations ORDER BY 1'),
    ).toEqual(
      names.map((name) => ({
        migration_name: name,
        checksum: createHash('sha256')
          .update(readFileSync(`prisma/migrations/${name}/migration.sql`))
          .digest('hex'),
      })),
    );
  });

  it('leaves nothing of a migration that fails part-way', async () => {
    const url = await servers.createDatabase();
    const sql = readFileSync(`prisma/migrations/${names[0]}/migration.sql`, 'utf8');
    const lastTable = [...sql.matchAll(/CREATE TABLE "?(\w+)/g)].at(-1)![1];
    await query(url, `CREATE TABLE "${lastTable}" ()`);

    await expect(migrate(url)).rejects.toThrow(`${names[0]} failed and was rolled back`);
    const tables = await query(url, `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`);
    expect(tables.map((row) => row.tablename).sort()).toEqual(['_prisma_migrations', lastTable]);

    await query(url, `DROP TABLE "${lastTable}"`);
    expect((await migrate(url)).migrations).toEqual(names);
  });

  it('refuses a migration that was edited after it was applied', async () => {
    const url = await servers.createDatabase();
    await migrate(url);
    await query(url, `UPDATE _prisma_migrations SET checksum = 'another'`);
    await expect(migrate(url)).rejects.toThrow(`${names[0]} differs`);
  });

  it('lets a release run on a database that a newer one has migrated', async () => {
    const url = await servers.createDatabase();
    await migrate(url);
    await query(
      url,
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at)
       VALUES ('id', 'checksum', '99990101000000_newer', now())`,
    );
    expect(await pendingAt(url)).toEqual([]);
  });
});

describe('the database functions', () => {
  const REPLACED = `CREATE OR REPLACE FUNCTION queue_now() RETURNS timestamptz
    LANGUAGE sql AS $$ SELECT '2000-01-01Z'::timestamptz $$;
    UPDATE database_functions SET checksum = 'another' WHERE name = 'queue_now'`;
  const isReplaced = async (url: string) =>
    (await query(url, `SELECT queue_now() < '2001-01-01Z' AS is`))[0].is;

  async function migrated(change: string) {
    const url = await servers.createDatabase();
    await migrate(url);
    await query(url, change);
    return url;
  }

  it('are each a file of the same name, and no migration since 0.1.0 defines one', async () => {
    const defined = await servers.sql(
      `SELECT proname FROM pg_proc WHERE pronamespace = 'public'::regnamespace`,
    );
    const files = await readFunctionFiles();
    expect(defined.map((row) => row.proname).sort()).toEqual(files.map(({ name }) => name).sort());
    for (const name of names.slice(15)) {
      const sql = readFileSync(`prisma/migrations/${name}/migration.sql`, 'utf8');
      expect(sql, name).not.toMatch(/CREATE\s+(OR REPLACE\s+)?(FUNCTION|PROCEDURE)/i);
    }
  });

  it('are applied when their file has changed, and no process starts before that', async () => {
    const DATABASE_URL = await migrated(REPLACED);
    const early = await runCommand(['admin', 'restored'], { DATABASE_URL });
    expect(early).toEqual({ code: 1, output: expect.stringContaining('quillgate migrate') });

    expect(await migrate(DATABASE_URL)).toEqual({ migrations: [], functions: ['queue_now'] });
    expect(await isReplaced(DATABASE_URL)).toBe(false);
  });

  it('are never put back by an older release', async () => {
    const url = await migrated(
      `${REPLACED}; UPDATE database_version SET function_revision = function_revision + 1`,
    );
    expect(await migrate(url)).toEqual({ migrations: [], functions: [] });
    expect(await isReplaced(url)).toBe(true);
  });

  it('are all made anew for a new generation, without those that have no file', async () => {
    const url = await migrated(`UPDATE database_version SET generation = generation - 1;
      CREATE FUNCTION former() RETURNS void LANGUAGE sql AS '';
      INSERT INTO database_functions VALUES ('former', 'checksum')`);
    expect((await migrate(url)).functions).toHaveLength((await readFunctionFiles()).length);
    expect(await query(url, `SELECT FROM pg_proc WHERE proname = 'former'`)).toEqual([]);
  });

  it('keep out a process of an older generation', async () => {
    const DATABASE_URL = await migrated('UPDATE database_version SET generation = generation + 1');
    const env = { DATABASE_URL, QGW_MASTER_KEY: Buffer.alloc(32, 7).toString('base64') };
    expect(await runCommand(['admin', 'rekey'], env)).toEqual({
      code: 1,
      output: expect.stringContaining('A newer release has migrated this database'),
    });
  });
});

describe('the Prisma schema', () => {
  it('describes the database that the migrations make', async () => {
    expect(await schemaDiff(servers.postgres.url, schema)).toBe('');
  });

  it('is found out when the migrations make something else', async () => {
    const url = await servers.createDatabase();
    await migrate(url);
    await query(url, 'ALTER TABLE organizations DROP COLUMN name');
    expect(await schemaDiff(url, schema)).toMatch(/ADD COLUMN +"name"/);
  });
});
