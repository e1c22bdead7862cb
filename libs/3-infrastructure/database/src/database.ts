import type { OnApplicationShutdown } from '@nestjs/common';
import type { Config } from '#config';
import { StartupError } from '#errors';
import { Connections, type ConnectionCheck, type Sql } from './connections.js';
import { DatabaseUnavailable } from './database-errors.js';
import { pendingChanges } from './migrate/migrate.js';
import { PrismaBridge, type Transaction } from './prisma-bridge.js';
import { checkSessions, type Findings } from './session-watch.js';
import { checkConnectionLimit } from './start/check-connection-limit.js';
import { checkPostgres, type PostgresSetup } from './start/check-postgres.js';
import { cannotUsePostgres } from './start/with-connection.js';

/** Postgres: SQL for the hot path and the queue, Prisma for the rest, over one pool. */
export class Database extends Connections implements OnApplicationShutdown {
  private readonly bridge = new PrismaBridge(this);
  /** Stands in for a transaction where none is needed: each call commits by itself. */
  readonly prisma: Transaction = this.bridge.autocommit;
  /** A separate pool for leases, which must not wait behind document transfers. */
  readonly control: Connections;
  /** A connection of its own, so that the health check never waits for the pool. */
  readonly probes: Connections;
  /** A connection for trial writes, which may hang while the health check goes on. */
  readonly trials: Connections;

  private constructor(url: string, setup: PostgresSetup) {
    // 14 in all. The 15th is for replacing the health check's own, before its old session is ended.
    super(url, { ...setup, max: 10, timeoutMs: 20_000 });
    this.control = new Connections(url, { ...setup, max: 2, timeoutMs: 3000 });
    this.probes = new Connections(url, { ...setup, max: 1 });
    this.trials = new Connections(url, { ...setup, max: 1, timeoutMs: 10_000 });
  }

  static async connect({
    databaseUrl,
    processes = 1,
  }: Pick<Config, 'databaseUrl'> & { processes?: number }): Promise<Database> {
    const setup = await checkPostgres(databaseUrl);
    const database = new Database(databaseUrl, setup);
    try {
      // Behind a pooler, a process works with the connections that it gets.
      if (processes > 1 && !setup.isPooled) await checkConnectionLimit(database.pool, processes);
      const pending = await pendingChanges(database.pool);
      if (pending.migrations.length + pending.functions.length > 0) {
        throw new StartupError('The database is not up to date. Run `quillgate migrate` first.');
      }
      // Later, the pooler may have no connection left for leases or the health check.
      if (setup.isPooled) await Promise.all(database.pools.map((pool) => pool.query('SELECT')));
      return database;
    } catch (error) {
      await database.onApplicationShutdown();
      throw cannotUsePostgres((error as Error).cause ?? error);
    }
  }

  get bytesRead(): number {
    return this.pools.reduce((sum, { sockets }) => sum + sockets.bytesRead, 0);
  }

  /** Commits if `work` resolves, and rolls back if it throws. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.inTransaction((sql, client) => this.bridge.join(client, sql, work));
  }

  /** The same without Prisma's models, which cost CPU time even if none is used. */
  sqlTransaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result> {
    return this.inTransaction((sql) => work(sql));
  }

  override async checkConnectionsWith(check: ConnectionCheck): Promise<void> {
    await super.checkConnectionsWith(check);
    const others = [this.control, this.trials, this.probes];
    await Promise.all(others.map((pool) => pool.checkConnectionsWith(check)));
  }

  /** Fails every open statement, and every new one until a probe succeeds. */
  cutOff(): void {
    for (const pool of this.watched) pool.block(true);
    for (const { sockets } of this.pools) sockets.closeAll();
  }

  /** Checks the server and every connection to it. New connections fail until a probe succeeds. */
  async probe(): Promise<Findings> {
    for (const pool of this.watched) pool.isWatched = true;
    let isUp = false;
    try {
      const findings = await checkSessions(this.probes, this.watched).catch((error: unknown) => {
        // It may be only the probe's own connection that was lost.
        if (!(error instanceof DatabaseUnavailable && error.inDoubt)) throw error;
        return checkSessions(this.probes, this.watched);
      });
      isUp = true;
      return findings;
    } finally {
      for (const pool of this.watched) pool.block(!isUp);
    }
  }

  /** Makes writes fail at once, where they would hang and take every connection from reads. */
  refuseWrites(refuses: boolean): void {
    this.isReadOnly = this.control.isReadOnly = refuses;
  }

  onRefusedStatement(listener: (cause: unknown) => void): void {
    this.onUnavailable = this.control.onUnavailable = listener;
  }

  /** Each connection is replaced before its next use. */
  retireSessions(): void {
    for (const { sessions } of this.watched) sessions.retireAll();
  }

  async onApplicationShutdown(): Promise<void> {
    const ended = this.pools.map(({ pool }) => pool.end());
    // A trial write may hang.
    this.trials.sockets.closeAll();
    await Promise.all(ended);
  }

  private get pools(): Connections[] {
    return [...this.watched, this.probes];
  }

  private get watched(): Connections[] {
    return [this, this.control, this.trials];
  }
}
