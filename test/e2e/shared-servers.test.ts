import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { checkPostgres, Database, migrate } from '#database';
import { createTenant } from '../support/api-client.js';
import { startAwsStandIn } from '../support/aws-stand-in.js';
import { startPgBouncer } from '../support/pgbouncer.js';
import { DATA_RULES, startRedisServer, VALKEY, valkeyMissing } from '../support/redis-server.js';
import { query } from '../support/servers.js';
import { type Stack, startStack } from '../support/stack.js';

let stack: Stack;
beforeAll(async () => void (stack = await startStack({ apis: 0, workers: 0 })));
afterAll(() => stack?.stop());

const inSchema = (url: string, name: string) => `${url}&schema=${encodeURIComponent(name)}`;

/** The URL of a role that may do nothing but own this schema, beside the installation in `public`. */
async function ownerOf(schema: string) {
  const username = `role_${randomBytes(4).toString('hex')}`;
  await stack.sql(`CREATE ROLE ${username} LOGIN PASSWORD 'secret'`);
  await stack.sql(`CREATE SCHEMA ${pg.escapeIdentifier(schema)} AUTHORIZATION ${username}`);
  return Object.assign(new URL(stack.postgres.url), { username, password: 'secret' }).href;
}

async function behindPgBouncer(direct: string, ...settings: string[]) {
  const bouncer = await startPgBouncer(direct, ...settings);
  onTestFinished(() => bouncer.stop());
  return bouncer.url;
}

async function connect(databaseUrl: string) {
  const database = await Database.connect({ databaseUrl });
  onTestFinished(() => database.onApplicationShutdown());
  return database;
}

it("signs through PgBouncer, in an oddly named schema, on Valkey, with a pod's role", async () => {
  const schema = `Qg "w".x'; $1, --é`;
  const DATABASE_URL = await behindPgBouncer(inSchema(await ownerOf(schema), schema));
  const users = ['user default off', `user app on >pw ${DATA_RULES}`];
  const redis = await startRedisServer(users, valkeyMissing ? undefined : VALKEY);
  const aws = await startAwsStandIn();
  const env = {
    DATABASE_URL,
    REDIS_URL: `redis://app:pw@${redis}`,
    QGW_S3_URL: `${aws.url}/bucket`,
    ...aws.sources.web,
  };
  await migrate(DATABASE_URL);
  const processes = await Promise.all([stack.startApi(env), stack.startWorker(env)]);
  const tenant = await createTenant(stack);

  const answers = await Promise.all([tenant.sign(), tenant.signHash(), tenant.signHash()]);
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect((await tenant.get('/v1/signatures?status=DONE')).body.data).toHaveLength(3);
  expect(await stack.sql('SELECT FROM public.organizations')).toEqual([]);
  expect(new Set(aws.calls.map(({ key }) => key))).toEqual(new Set(['web-1', 'web-2']));

  // As before an upgrade. The pooler keeps the sessions of stopped processes, but not their locks.
  await stack.sql(`UPDATE ${pg.escapeIdentifier(schema)}.database_version SET generation = 0`);
  await expect(migrate(DATABASE_URL)).rejects.toThrow('Stop every api');
  expect(await Promise.all(processes.map((each) => each.stop()))).toEqual([0, 0]);
  expect((await migrate(DATABASE_URL)).functions).toContain('join_service');
  expect(processes.map((each) => each.logs()).join()).not.toMatch(/"level":"?(warn|error|[45]0)/);
});

describe('PgBouncer', () => {
  it.each([
    'pool_mode = transaction',
    'pool_mode = transaction, server_round_robin = 1',
    'pool_mode = statement',
  ])('is refused with %s, idle or busy', async (settings) => {
    const url = await behindPgBouncer(stack.postgres.url, ...settings.split(', '));
    const cause = /^DATABASE_URL: .*pool_mode = session/;
    await expect(migrate(url)).rejects.toThrow(cause);
    const starts = Array.from({ length: 6 }, () => Database.connect({ databaseUrl: url }));
    await Promise.all(starts.map((start) => expect(start).rejects.toThrow(cause)));
  });

  it('fails no statement when it has fewer connections than a process would like', async () => {
    const database = await connect(
      await behindPgBouncer(stack.postgres.url, 'default_pool_size = 5'),
    );
    const sleeps = Array.from({ length: 20 }, () =>
      database.query<{ pid: number }>('SELECT pg_backend_pid() AS pid, pg_sleep(0.02)'),
    );
    const pids = (await Promise.all(sleeps)).map(([row]) => row!.pid);
    expect(new Set(pids).size).toBeLessThanOrEqual(2);
    expect(await database.control.query('SHOW idle_in_transaction_session_timeout')).toEqual([
      { idle_in_transaction_session_timeout: '10s' },
    ]);
  });

  it('serves more processes than Postgres alone has connections for', async () => {
    const databaseUrl = await behindPgBouncer(stack.postgres.url);
    const database = await Database.connect({ databaseUrl, processes: 64 });
    onTestFinished(() => database.onApplicationShutdown());
    expect(await database.query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  });
});

describe('a schema', () => {
  it("may come from the role's search path, and shares no lock with another", async () => {
    const url = await ownerOf('second');
    await expect(migrate(url)).rejects.toThrow('must own the schema "public"');
    await query(url, 'ALTER ROLE CURRENT_USER SET search_path = second, public');
    const first = await connect(stack.postgres.url);
    await first.query(`SELECT join_service('worker', '{one}', generation) FROM database_version`);

    await first.transaction(async (tx) => {
      await tx.query(`SELECT bar_workers(), lock_organization('org')`);
      await migrate(url);
      const second = await connect(url);
      expect(await second.prisma.organization.count()).toBe(0);
      expect(
        await second.query(
          `SELECT current_schema(), join_service('api', '{two}', generation), bar_workers(),
             lock_organization('org') FROM database_version`,
        ),
      ).toMatchObject([{ current_schema: 'second', join_service: null, bar_workers: true }]);
    });
    expect(await stack.sql('SELECT id FROM public.master_keys')).toEqual([{ id: 'one' }]);
  });

  it('is created if it is missing', async () => {
    const url = await stack.createDatabase();
    await migrate(inSchema(url, 'fresh'));
    const schemas = `SELECT DISTINCT schemaname FROM pg_stat_user_tables`;
    expect(await query(url, schemas)).toEqual([{ schemaname: 'fresh' }]);
  });

  it("is refused if it would hide the role's data, or cannot be used", async () => {
    const check = (name: string, url = stack.postgres.url) => checkPostgres(inSchema(url, name));
    await expect(check('third')).rejects.toThrow('set ?schema=public');
    const stranger = await ownerOf('third');
    expect(await check('third')).toEqual({ schema: 'third', isPooled: false });

    await stack.sql('CREATE SCHEMA closed');
    await expect(check('closed', stranger)).rejects.toThrow('may not use the schema "closed"');
    for (const name of ['é'.repeat(32), '$user', 'pg_temp', 'a\0']) {
      await expect(check(name)).rejects.toThrow("a schema's name must");
    }
  });
});
