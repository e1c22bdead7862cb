import type pg from 'pg';
import { copyBytes } from './copy-bytes.js';
import {
  DatabaseUnavailable,
  TransactionInterrupted,
  translateStatementError,
} from './database-errors.js';
import { SharedPool } from './shared-pool.js';
import { Sockets } from './sockets.js';

/** Runs hand-written SQL. */
export interface Sql {
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
}

type ClientWork<Result> = (sql: Sql, client: pg.PoolClient) => Promise<Result>;

/** Runs on each connection before it is used. It throws to reject the connection. */
export type ConnectionCheck = (connection: Sql) => Promise<void>;

/** Also limits the wait for a free connection. The health check notices an outage sooner. */
const CONNECT_TIMEOUT_MS = 10_000;
const statementNames = new Map<string, string>();

/** Statements are prepared once for each connection. Texts must come from a bounded set. */
function nameOf(text: string): string {
  if (!statementNames.has(text)) statementNames.set(text, `s${statementNames.size}`);
  return statementNames.get(text) as string;
}

/** A pool whose errors say whether a statement was never sent, or was sent and got no reply. */
export class Connections implements Sql {
  readonly pool: pg.Pool;
  readonly sockets = new Sockets();
  private readonly clients = new Set<pg.ClientBase>();
  private check?: ConnectionCheck;

  constructor(url: string, options: { max: number; timeoutMs?: number }) {
    this.pool = new SharedPool({
      connectionString: url,
      application_name: 'quillgate',
      max: options.max,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: options.timeoutMs,
      idle_in_transaction_session_timeout: 10_000,
      idleTimeoutMillis: 300_000,
      keepAlive: true,
      stream: () => this.sockets.create(),
      // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it
      onConnect: (client) => this.setUp(client),
    });
    // A broken connection fails its statement, if it has one, and the pool replaces it. Without a
    // listener, these events would end the process.
    this.pool.on('error', () => undefined);
    this.pool.on('connect', (client) => client.on('error', () => undefined));
  }

  /** Applies to the connections that are open, and to every later one. */
  async checkConnectionsWith(check: ConnectionCheck): Promise<void> {
    this.check = check;
    await Promise.all([...this.clients].map((client) => check(sqlOf(client))));
  }

  query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
    return this.withClient((sql) => sql.query<Row>(text, values));
  }

  /** For a statement whose best plan depends on its values. */
  queryUnprepared<Row>(text: string, values: unknown[]): Promise<Row[]> {
    return this.withClient((_, client) => run<Row>(client, { text, values }));
  }

  /** For a large value: see `copyBytes`. */
  readBytes(select: string, most: number): Promise<Buffer> {
    return this.withClient((_, client) => copyBytes(client, select, most).catch(translate));
  }

  protected inTransaction<Result>(work: ClientWork<Result>): Promise<Result> {
    return this.withClient(async (tx, client) => {
      let result: Result;
      try {
        await tx.query('BEGIN');
        result = await work(tx, client);
      } catch (error) {
        // The connection is then closed, which rolls back.
        if (error instanceof DatabaseUnavailable) {
          throw error.inDoubt ? new TransactionInterrupted(error.cause) : error;
        }
        await tx.query('ROLLBACK');
        throw error;
      }
      await tx.query('COMMIT');
      return result;
    });
  }

  private async setUp(client: pg.ClientBase): Promise<void> {
    // A plan prepared while a table was tiny is still used once it is large, so sequential scans
    // are turned off. Every statement has an index.
    await client.query('SET enable_seqscan = off; SET jit = off');
    this.clients.add(client.once('end', () => this.clients.delete(client)));
    await this.check?.(sqlOf(client));
  }

  /** Takes a connection from the pool. The caller must release it. */
  acquire(): Promise<pg.PoolClient> {
    return this.pool.connect().catch((error: unknown) => {
      throw new DatabaseUnavailable(false, error);
    });
  }

  async withClient<Result>(work: ClientWork<Result>): Promise<Result> {
    const client = await this.acquire();
    let broken = false;
    try {
      return await work(sqlOf(client), client);
    } catch (error) {
      broken = error instanceof DatabaseUnavailable;
      throw error;
    } finally {
      client.release(broken);
    }
  }
}

function sqlOf(client: pg.ClientBase): Sql {
  return { query: (text, values) => run(client, { name: nameOf(text), text, values }) };
}

function run<Row>(client: pg.ClientBase, statement: pg.QueryConfig): Promise<Row[]> {
  return client.query(statement).then(({ rows }) => rows as Row[], translate);
}

export function send(client: pg.ClientBase, statement: pg.QueryConfig): Promise<pg.QueryResult> {
  return client.query(statement).catch(translate);
}

function translate(error: unknown): never {
  throw translateStatementError(error);
}
