import pg from 'pg';
import { type BinaryRow, copyBytes, copyRows, type StoredBytes } from './copy-bytes.js';
import {
  DatabaseUnavailable,
  TransactionInterrupted,
  translateStatementError,
} from './database-errors.js';
import { sendTogether, type Statement } from './pipeline.js';
import { PoolerFull, PoolerRoom } from './pooler-room.js';
import type { Session } from './session.js';
import { Sessions } from './sessions.js';
import { SharedPool } from './shared-pool.js';
import { Sockets } from './sockets.js';
import type { PostgresSetup } from './start/check-postgres.js';

/** Runs hand-written SQL. */
export interface Sql {
  query<Row>(text: string, values?: unknown[]): Promise<Row[]>;
  /** Present in a pipelined transaction. Call it through `write`. */
  defer?(text: string, values: unknown[]): void;
}

/** Runs a statement whose rows are not needed. A pipelined transaction sends it later. */
export async function write(sql: Sql, text: string, values: unknown[]): Promise<void> {
  if (sql.defer) sql.defer(text, values);
  else await sql.query(text, values);
}

type ClientWork<Result> = (sql: Sql, client: pg.PoolClient) => Promise<Result>;

/** Runs on each connection before it is used. It throws to reject the connection. */
export type ConnectionCheck = (connection: Sql) => Promise<void>;

interface PoolOptions extends Partial<PostgresSetup> {
  max: number;
  timeoutMs?: number;
}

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
  readonly pool: SharedPool;
  readonly sockets = new Sockets();
  readonly sessions = new Sessions(() => this.resize());
  /** Whether something ends its abandoned sessions. Only then can it wait for their places. */
  isWatched = false;
  /** While set, a write fails at once and stores nothing. */
  isReadOnly = false;
  /** Hears the server's error for a statement that failed as `DatabaseUnavailable`. */
  onUnavailable?: (cause: unknown) => void;
  readonly schema: string;
  private check?: ConnectionCheck;
  private readonly room = new PoolerRoom(
    () => [...this.sessions.open.values()].filter(({ isSetUp }) => isSetUp).length,
    () => this.resize(),
  );

  constructor(
    url: string,
    private readonly options: PoolOptions,
  ) {
    this.schema = options.schema ?? 'public';
    this.pool = new SharedPool({
      Client: clientOf(this.sessions),
      connectionString: url,
      application_name: 'quillgate',
      max: options.max,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      query_timeout: options.timeoutMs,
      // A pooler has few connections, and another process may be waiting for one.
      ...(options.isPooled ? { min: 1, idleTimeoutMillis: 5000 } : { idleTimeoutMillis: 300_000 }),
      keepAlive: true,
      stream: () => this.sockets.create(),
      // oxlint-disable-next-line typescript/no-misused-promises -- the pool awaits it
      onConnect: (client) => this.setUp(client),
    });
    // A broken connection fails its statement, if it has one, and the pool replaces it. Without a
    // listener, these events would end the process.
    this.pool.on('error', () => undefined);
    this.pool.on('connect', (client) => client.on('error', () => undefined));
    this.pool.on('acquire', (client) => this.noteUse(client, true));
    this.pool.on('release', (_, client) => this.noteUse(client, false));
  }

  /** While blocked, a new connection fails at once, as does each statement that waits for one. */
  block(isBlocked: boolean): void {
    if (this.sockets.blocked === isBlocked) return;
    this.sockets.blocked = isBlocked;
    this.resize();
  }

  /** Applies to the connections that are open, and to every later one. */
  async checkConnectionsWith(check: ConnectionCheck): Promise<void> {
    this.check = check;
    await Promise.all([...this.sessions.open.keys()].map((client) => check(sqlOf(client))));
  }

  query<Row>(text: string, values: unknown[] = []): Promise<Row[]> {
    return this.withClient((sql) => sql.query<Row>(text, values));
  }

  /** For a statement whose best plan depends on its values. */
  queryUnprepared<Row>(text: string, values: unknown[]): Promise<Row[]> {
    return this.withClient((_, client) => run<Row>(client, { text, values }));
  }

  /** For a large value: see `copyBytes`. */
  readBytes(value: StoredBytes, into: Buffer): Promise<Buffer> {
    return this.withClient((_, client) => copyBytes(client, value, into).catch(translate));
  }

  /** For rows that are mostly bytes. The statement takes no parameters. */
  readBinaryRows(select: string): Promise<BinaryRow[]> {
    return this.withClient((_, client) => copyRows(client, select).catch(translate));
  }

  /**
   * A transaction that holds back each `write` until the next query or the commit, which then also
   * throws its error. If `work` only writes, it is one round trip. Await one statement at a time.
   */
  pipelined<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    return this.withClient(async (sql, client) => {
      const held: Statement[] = [];
      let isOpen = false;
      const statementOf = (text: string, values: unknown[] = []): Statement => ({
        name: nameOf(text),
        text,
        values,
      });
      const flush = async (): Promise<void> => {
        if (held.length > 0) await sendTogether(client, held.splice(0)).catch(translate);
      };
      const tx: Sql = {
        defer: (text, values) => void held.push(statementOf(text, values)),
        async query<Row>(text: string, values?: unknown[]) {
          if (!isOpen) held.unshift(statementOf('BEGIN'));
          isOpen = true;
          await flush();
          return sql.query<Row>(text, values);
        },
      };
      let result: Result;
      try {
        result = await work(tx);
        if (isOpen) await flush();
      } catch (error) {
        return rollBack(sql, error);
      }
      await (isOpen ? sql.query('COMMIT') : flush());
      return result;
    });
  }

  protected inTransaction<Result>(work: ClientWork<Result>): Promise<Result> {
    return this.withClient(async (tx, client) => {
      let result: Result;
      try {
        await tx.query('BEGIN');
        result = await work(tx, client);
      } catch (error) {
        return rollBack(tx, error);
      }
      await tx.query('COMMIT');
      return result;
    });
  }

  private async setUp(client: pg.ClientBase): Promise<void> {
    const session = this.sessions.add(client, this.options.isPooled);
    // A plan prepared while a table was tiny is still used once it is large, so sequential scans
    // are turned off. Every statement has an index. A pooler refuses settings that come at login.
    const reply = client.query<Pick<Session, 'pid' | 'startedAt'>>(
      `SELECT pid, extract(epoch FROM backend_start) AS "startedAt",
         set_config('enable_seqscan', 'off', false), set_config('jit', 'off', false),
         set_config('idle_in_transaction_session_timeout', '10s', false),
         set_config('search_path', $1, false)
       FROM pg_stat_get_activity(pg_backend_pid())`,
      [pg.escapeIdentifier(this.schema)],
    );
    const { rows } = await (this.options.isPooled ? this.room.firstReply(reply) : reply);
    session.pid = rows[0]!.pid;
    session.startedAt = rows[0]!.startedAt;
    await this.check?.(sqlOf(client));
    session.isSetUp = true;
  }

  /** Takes a connection from the pool. The caller must release it. */
  async acquire(): Promise<pg.PoolClient> {
    for (;;) {
      const client = await this.pool.connect().catch((error: unknown) => {
        if (!(error instanceof PoolerFull)) throw new DatabaseUnavailable(false, error);
      });
      if (!client) continue;
      // The caller has sent nothing yet, so a connection that fails here is simply replaced.
      const session = this.sessions.open.get(client);
      if (session && !session.isRetired && (!session.heartbeat || (await session.heartbeat))) {
        if (session.isReadOnly === this.isReadOnly) return client;
        if (this.isReadOnly && (await session.makeReadOnly())) return client;
      }
      client.release(true);
    }
  }

  async withClient<Result>(work: ClientWork<Result>): Promise<Result> {
    const client = await this.acquire();
    let broken = false;
    try {
      return await work(sqlOf(client), client);
    } catch (error) {
      broken = error instanceof DatabaseUnavailable;
      // A retired session may be read-only from a fault that is over.
      if (broken && !this.sessions.open.get(client)?.isRetired)
        this.onUnavailable?.((error as Error).cause);
      throw error;
    } finally {
      client.release(broken);
    }
  }

  private noteUse(client: pg.ClientBase, isInUse: boolean): void {
    const session = this.sessions.open.get(client);
    if (session) session.isInUse = isInUse;
  }

  private resize(): void {
    const max = Math.min(this.options.max, this.room.limit);
    this.pool.resize(
      !this.isWatched || this.sockets.blocked
        ? max
        : Math.min(max, this.options.max - this.sessions.abandoned.size),
    );
  }
}

/** The pool's `remove` event comes too late: by then, it may have opened another connection. */
function clientOf(sessions: Sessions): typeof pg.Client {
  return class extends pg.Client {
    override end(callback?: (error: Error) => void): Promise<void> {
      sessions.abandon(this);
      return super.end(callback!) as never;
    }
  };
}

async function rollBack(tx: Sql, error: unknown): Promise<never> {
  // The connection is then closed, which rolls back.
  if (error instanceof DatabaseUnavailable) {
    throw error.inDoubt ? new TransactionInterrupted(error.cause) : error;
  }
  await tx.query('ROLLBACK');
  throw error;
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
