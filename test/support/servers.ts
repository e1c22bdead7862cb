import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import pg from 'pg';
import { PrivatePostgres } from '../../apps/cli/src/servers/private-postgres.js';
import { PrivateRedis } from '../../apps/cli/src/servers/private-redis.js';
// Not through its library's index, which would have every test file load the whole framework.
import { migrate } from '../../libs/3-infrastructure/database/src/migrate/migrate.js';
import { temporaryFolder } from './temporary-folder.js';
import { testPort } from './test-port.js';

export type Servers = Awaited<ReturnType<typeof startServers>>;

class FlushableRedis extends PrivateRedis {
  async flush() {
    const client = new Redis(this.url);
    await client.flushall().finally(() => client.disconnect());
  }
}

/** Runs SQL on a connection of its own, so that it works across a crash of Postgres. */
export async function query<Row = any>(url: string, text: string, params?: unknown[]) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  const { rows } = await client.query(text, params).finally(() => client.end());
  return rows as Row[];
}

/** A migrated Postgres and a Redis. Each keeps its URL when it is stopped and started again. */
export async function startServers() {
  const folder = await temporaryFolder();
  const template = JSON.parse(process.env.QGW_TEST_POSTGRES_TEMPLATE ?? 'null');
  const password: string = template?.password ?? randomBytes(16).toString('hex');
  const options = { folder: folder.path, password };
  const redis = new FlushableRedis({ ...options, port: await testPort() });
  const postgres = new PrivatePostgres({ ...options, port: await testPort() });
  const sql = <Row = any>(text: string, params?: unknown[]) =>
    query<Row>(postgres.url, text, params);

  async function stop() {
    await Promise.all([postgres.crash(), redis.stop()]);
    await folder.remove();
  }

  /** Answers the URL of a new, empty database. */
  async function createDatabase() {
    const name = `test_${randomBytes(6).toString('hex')}`;
    await sql(`CREATE DATABASE ${name}`);
    return Object.assign(new URL(postgres.url), { pathname: name }).href;
  }

  try {
    // Node's own `cp` keeps no owners.
    if (template)
      await promisify(execFile)('cp', ['-Rp', join(template.folder, 'postgres'), folder.path]);
    await redis.start();
    await postgres.start();
    await migrate(postgres.url);
  } catch (error) {
    await stop();
    throw error;
  }
  return { options, postgres, redis, sql, createDatabase, stop };
}
