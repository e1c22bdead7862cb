import { AsyncLocalStorage } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';
import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import { type Connections, send, type Sql } from './connections.js';
import { DatabaseUnavailable } from './database-errors.js';
import { type Prisma, PrismaClient } from './generated/client.js';

/** Prisma's models and hand-written SQL, in one transaction. */
export type Transaction = Omit<Prisma.TransactionClient, `$${string}`> & Sql;

/** The connections have their own timeouts, and Prisma's must not fire first. */
const NEVER_MS = 24 * 3600_000;
const TRANSACTION_CONTROL = /^(BEGIN|COMMIT|ROLLBACK)$/;
/**
 * How much a WebAssembly function runs before V8 optimizes it. By default, V8 spends half a second
 * on the functions of Prisma's query compiler that read the schema, which run only once.
 */
const OPTIMIZE_LATER = '--wasm-tiering-budget=100000000';

/**
 * Runs Prisma on our own connections. Its statements therefore fail with the same errors as
 * hand-written SQL, and can be part of the same transaction.
 */
export class PrismaBridge {
  /** Outside a transaction: each call commits by itself. */
  readonly autocommit: Transaction;
  private readonly client: PrismaClient;
  /** Prisma passes no argument when it asks for a connection, so the one to use is offered here. */
  private readonly offer = new AsyncLocalStorage<{ connection?: pg.PoolClient }>();
  private joined = 0;

  constructor(private readonly connections: Connections) {
    setFlagsFromString(OPTIMIZE_LATER);
    // The adapter accepts only a `pg.Pool`. This one never opens a connection itself.
    const pool = Object.assign(new pg.Pool(), {
      query: (statement: pg.QueryConfig) =>
        connections.withClient((_, connection) => send(connection, statement)),
      connect: () => this.connectionForTransaction(),
    });
    this.client = new PrismaClient({
      // Prisma puts the name between double quotes, and escapes nothing.
      adapter: new PrismaPg(pool, { schema: connections.schema.replaceAll('"', '""') }),
      transactionOptions: { maxWait: NEVER_MS, timeout: NEVER_MS },
    });
    this.autocommit = combine(this.client, connections);
  }

  /** Adds Prisma's models to a transaction that the caller has begun, and will end. */
  async join<Result>(
    connection: pg.PoolClient,
    sql: Sql,
    work: (tx: Transaction) => Promise<Result>,
  ): Promise<Result> {
    this.joined++;
    try {
      return await this.offer.run({ connection }, () =>
        this.client.$transaction((models) => work(combine(models, sql))),
      );
    } finally {
      // While it is enabled, it slows down every promise in the process.
      if (--this.joined === 0) this.offer.disable();
    }
  }

  private async connectionForTransaction(): Promise<object> {
    const offer = this.offer.getStore() ?? {};
    const { connection: offered } = offer;
    offer.connection = undefined;
    // Without an offer, this is a transaction that Prisma opens by itself, as for a nested write.
    const connection = offered ?? (await this.connections.acquire());
    // Prisma releases a connection even if its ROLLBACK got no reply, with the transaction still open.
    let isBroken = false;
    return {
      query: async (statement: pg.QueryConfig) => {
        if (offered && TRANSACTION_CONTROL.test(statement.text)) return {};
        return send(connection, statement).catch((error: unknown) => {
          isBroken ||= error instanceof DatabaseUnavailable;
          throw error;
        });
      },
      release: (error?: Error) => offered ?? connection.release(error ?? isBroken),
      on: () => undefined,
      removeListener: () => undefined,
    };
  }
}

function combine(models: Prisma.TransactionClient, sql: Sql): Transaction {
  return Object.create(models, { query: { value: sql.query.bind(sql) } }) as Transaction;
}
