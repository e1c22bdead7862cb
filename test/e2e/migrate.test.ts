import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { migrate, pendingChanges } from '../../libs/platform/src/database/migrate/migrate.js';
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
