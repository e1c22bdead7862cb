import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { Brandings } from '#accounts';
import { newId } from '#data';
import {
  Database,
  PoolShare,
  type Sql,
  StatementRefused,
  type Transaction,
  write,
} from '#database';
import { IdempotencyRecords, KeyClaim } from '#idempotency';
import { Deadline } from '#lifecycle';
import { Connections } from '../../libs/3-infrastructure/database/src/connections.js';
import { PrismaBridge } from '../../libs/3-infrastructure/database/src/prisma-bridge.js';
import { VerificationRecords } from '../../libs/7-features/verifications/src/verification-records.js';
import { RequestStore } from '../../libs/8-flows/signing-requests/src/store/request-store.js';
import { lockWaiters, whileLocked } from '../support/held-lock.js';
import { type Servers, startServers } from '../support/stack.js';

let servers: Servers;
let database: Database;

beforeAll(async () => {
  servers = await startServers();
  database = await Database.connect({ databaseUrl: servers.postgres.url });
});
afterAll(async () => {
  await database?.onApplicationShutdown();
  await servers?.stop();
});

/** A nested write, for which Prisma opens a transaction of its own unless it is in one. */
function writeWithPrisma(tx: Transaction, id: string, workspaceId = newId('ws')) {
  const workspace = { id: workspaceId, name: 'W', retentionDays: 30 };
  return tx.organization.create({
    data: { id, name: 'O', tier: 'free', workspaces: { create: workspace } },
  });
}

function writeWithFunction(sql: Sql, id: string) {
  const claim = { id, fingerprint: 'f', resourceId: id, openSeconds: 1, keepSeconds: 600 };
  return sql.query('SELECT claim_idempotency_keys($1)', [JSON.stringify([claim])]);
}

/** How many rows each of the two left behind. */
async function stored(id: string) {
  const claims = await database.query('SELECT FROM idempotency_records WHERE id = $1', [id]);
  return [await database.prisma.organization.count({ where: { id } }), claims.length];
}

it('commits a Prisma write and a database function together, or neither', async () => {
  const ids = Array.from({ length: 30 }, () => newId('org'));
  const ends = await Promise.allSettled(
    ids.map((id, index) =>
      database.transaction(async (tx) => {
        await writeWithPrisma(tx, id);
        await writeWithFunction(tx, id);
        if (index % 2) throw new Error('undo');
      }),
    ),
  );
  for (const [index, id] of ids.entries()) {
    expect(ends[index]!.status).toBe(index % 2 ? 'rejected' : 'fulfilled');
    expect(await stored(id)).toEqual(index % 2 ? [0, 0] : [1, 1]);
  }
});

it('rolls a Prisma write back when a database function refuses', async () => {
  const id = newId('org');
  await writeWithFunction(database, id);
  const refused = database.transaction(async (tx) => {
    await writeWithPrisma(tx, id);
    await writeWithFunction(tx, id);
  });
  await expect(refused).rejects.toBeInstanceOf(StatementRefused);
  expect(await stored(id)).toEqual([0, 1]);
});

it.each([
  ['only writes', false],
  ['also reads', true],
])('commits all of a pipelined transaction that %s, or nothing', async (_, reads) => {
  const insert = `INSERT INTO organizations (id, name, tier) VALUES ($1, 'O', 'free') -- ${reads}`;
  const count = (sql: Sql, id: string) =>
    sql.query('SELECT FROM organizations WHERE id = $1', [id]);
  const attempt = async (end: (tx: Sql) => Promise<unknown>) => {
    const id = newId('org');
    const outcome = await database
      .pipelined(async (tx) => {
        await write(tx, insert, [id]);
        if (reads) expect(await count(tx, id)).toHaveLength(1);
        await end(tx);
      })
      .catch((error: Error) => error.message);
    return [outcome, (await count(database, id)).length];
  };
  // A failure comes first, so that it leaves a statement prepared.
  expect(await attempt((tx) => write(tx, 'SELECT refuse($1)', ['no']))).toEqual(['no', 0]);
  expect(await attempt(() => Promise.reject(new Error('undo')))).toEqual(['undo', 0]);
  expect(await attempt((tx) => write(tx, insert, [newId('org')]))).toEqual([undefined, 1]);
});

it('keeps a call that does not use `tx` out of the transaction, and atomic by itself', async () => {
  const [kept, clashing, workspaceId] = [newId('org'), newId('org'), newId('ws')];
  const undone = database.transaction(async () => {
    await writeWithPrisma(database.prisma, kept, workspaceId);
    await writeWithPrisma(database.prisma, clashing, workspaceId);
  });
  await expect(undone).rejects.toMatchObject({ code: 'P2002' });
  expect([await stored(kept), await stored(clashing)]).toEqual([
    [1, 0],
    [0, 0],
  ]);
});

it('knows that a transaction whose connection was lost before the commit stored nothing', async () => {
  const id = newId('org');
  const lost = database.transaction(async (tx) => {
    await writeWithFunction(tx, id);
    const [backend] = await tx.query<{ pid: number }>('SELECT pg_backend_pid() AS pid');
    await database.query('SELECT pg_terminate_backend($1, 5000)', [backend!.pid]);
    await writeWithPrisma(tx, id);
  });
  await expect(lost).rejects.toMatchObject({ status: 503, inDoubt: false });
  expect(await stored(id)).toEqual([0, 0]);
});

it('does not reuse a connection on which Prisma could not end its own transaction', async () => {
  const [blocked, later] = [newId('org'), newId('org')];
  const connections = new Connections(servers.postgres.url, { max: 1, timeoutMs: 1000 });
  onTestFinished(() => connections.pool.end());
  const prisma = new PrismaBridge(connections).autocommit;
  await database.transaction(async (tx) => {
    await tx.query('LOCK workspaces');
    // Both the insert and the ROLLBACK behind it time out.
    await expect(writeWithPrisma(prisma, blocked)).rejects.toMatchObject({ status: 503 });
  });
  await writeWithFunction(connections, later);
  expect(await stored(later)).toEqual([0, 1]);
  expect(await stored(blocked)).toEqual([0, 0]);
});

/** Calls that are batched only with those of the same tenant, by a table that they use. */
const TENANT_CALLS: Record<string, () => (id: string) => Promise<unknown>> = {
  brandings() {
    const brandings = new Brandings(database, undefined as never);
    return (id) => brandings.shown(id);
  },
  signing_requests() {
    const store = new RequestStore(database, undefined as never);
    return (id) => store.see(id, id);
  },
  idempotency_records() {
    const records = new IdempotencyRecords(database);
    return (id) => records.hold(id, new KeyClaim(id, 'f', Deadline.in(1000)), id);
  },
  verification_counts() {
    const vault = { encryptJson: () => Buffer.alloc(1) };
    const records = new VerificationRecords(database, vault as never, undefined as never);
    return (id) => {
      const caller = { organization: { id }, workspace: { id }, limits: { 'storage-bytes': 1 } };
      return records.add(caller as never, { id, document: { sha256: '00' } } as never, undefined);
    };
  },
};

it.each(Object.entries(TENANT_CALLS))(
  "keeps tenants' slow batches on %s within their share of the pool",
  async (table, setUp) => {
    const [call, share] = [setUp(), new PoolShare(2)];
    const calls: Promise<unknown>[] = [];
    await whileLocked(servers, `LOCK TABLE ${table}`, async () => {
      for (let count = 0; count < 12; count++) {
        const id = newId('org');
        share.within(id, () => void calls.push(call(id).catch(() => undefined)));
      }
      await expect.poll(() => lockWaiters(servers)).toBeGreaterThanOrEqual(2);
      expect(database.pool.waitingCount).toBe(0);
      expect(await lockWaiters(servers)).toBe(2);
    });
    await Promise.all(calls);
  },
);

it('tells a Prisma statement that was cut off from one that was never sent', async () => {
  const id = newId('org');
  await writeWithPrisma(database.prisma, id);
  const rename = () =>
    database.prisma.organization
      .updateMany({ where: { id }, data: { name: 'New' } })
      .catch((error: unknown) => error);

  let cutOff: Promise<unknown> | undefined;
  const holder = database.transaction(async (tx) => {
    await tx.query('SELECT FROM organizations WHERE id = $1 FOR UPDATE', [id]);
    cutOff = rename();
    await expect.poll(() => tx.query('SELECT FROM pg_locks WHERE NOT granted')).toHaveLength(1);
    database.cutOff();
    await cutOff;
  });
  await expect(holder).rejects.toMatchObject({ status: 503 });
  expect(await cutOff).toMatchObject({ status: 503, inDoubt: true });
  await expect.poll(() => database.pool.totalCount).toBe(0);
  expect(await rename()).toMatchObject({ status: 503, inDoubt: false });
});

it('does not report a refused write as a new fault if its session is from an earlier one', async () => {
  const connections = new Connections(servers.postgres.url, { max: 1 });
  onTestFinished(() => connections.pool.end());
  const heard: unknown[] = [];
  connections.onUnavailable = (cause) => heard.push(cause);
  connections.isReadOnly = true;
  await expect(writeWithFunction(connections, 'a')).rejects.toMatchObject({ status: 503 });
  const overtaken = connections.withClient((sql) => {
    connections.sessions.retireAll();
    return writeWithFunction(sql, 'a');
  });
  await expect(overtaken).rejects.toMatchObject({ status: 503 });
  expect(heard).toMatchObject([{ code: '25006' }]);
});
