import type { OnApplicationShutdown } from '@nestjs/common';
import type { Config } from '#config';
import { StartupError } from '#errors';
import { Connections, type ConnectionCheck } from './connections.js';
import { pendingChanges } from './migrate/migrate.js';
import { PrismaBridge, type Transaction } from './prisma-bridge.js';

/** Postgres: SQL for the hot path and the queue, Prisma for the rest, over one pool. */
export class Database extends Connections implements OnApplicationShutdown {
  private readonly bridge = new PrismaBridge(this);
  /** Stands in for a transaction where none is needed: each call commits by itself. */
  readonly prisma: Transaction = this.bridge.autocommit;
  /** A separate pool for leases, which must not wait behind document transfers. */
  readonly control: Connections;
  /** A connection of its own, so that the health check never waits for the pool. */
  private readonly probes: Connections;

  private constructor(url: string) {
    super(url, { max: 12, timeoutMs: 20_000 });
    this.control = new Connections(url, { max: 2, timeoutMs: 3000 });
    this.probes = new Connections(url, { max: 1 });
  }

  static async connect(config: Pick<Config, 'databaseUrl'>): Promise<Database> {
    const database = new Database(config.databaseUrl);
    const pending = await pendingChanges(database.pool).catch((error: unknown) => {
      const { message, code } = error as NodeJS.ErrnoException;
      throw new StartupError(`DATABASE_URL: cannot use Postgres (${message || code}).`);
    });
    if (pending.migrations.length + pending.functions.length > 0) {
      throw new StartupError('The database is not up to date. Run `quillgate migrate` first.');
    }
    return database;
  }

  get bytesRead(): number {
    return this.pools.reduce((sum, { sockets }) => sum + sockets.bytesRead, 0);
  }

  /** Commits if `work` resolves, and rolls back if it throws. */
  transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.inTransaction((sql, client) => this.bridge.join(client, sql, work));
  }

  override async checkConnectionsWith(check: ConnectionCheck): Promise<void> {
    await super.checkConnectionsWith(check);
    await Promise.all([this.control, this.probes].map((pool) => pool.checkConnectionsWith(check)));
  }

  /** Fails every open statement, and every new one until a probe succeeds. */
  cutOff(): void {
    this.sockets.blocked = this.control.sockets.blocked = true;
    for (const { sockets } of this.pools) sockets.closeAll();
  }

  async probe(): Promise<void> {
    await this.probes.query('SELECT 1');
    this.sockets.blocked = this.control.sockets.blocked = false;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.pools.map(({ pool }) => pool.end()));
  }

  private get pools(): Connections[] {
    return [this, this.control, this.probes];
  }
}
