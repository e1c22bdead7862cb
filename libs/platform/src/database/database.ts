import { PrismaPg } from '@prisma/adapter-pg';
import type { OnApplicationShutdown } from '@nestjs/common';
import type { Config } from '../config/config.js';
import { StartupError } from '../errors/startup-error.js';
import { Connections } from './connections.js';
import { type Prisma, PrismaClient } from './generated/client.js';
import { pendingMigrations } from './migrate.js';

export type PrismaTransaction = Prisma.TransactionClient;

/** Postgres: SQL for the hot path and the queue, Prisma for the rest, over one pool. */
export class Database extends Connections implements OnApplicationShutdown {
  readonly prisma = new PrismaClient({ adapter: new PrismaPg(this.pool) });
  /** For leases and health checks, which must not wait behind documents. */
  readonly control: Connections;

  private constructor(url: string) {
    super(url, { max: 12, timeoutMs: 20_000 });
    this.control = new Connections(url, { max: 2, timeoutMs: 3000 });
  }

  static async connect(config: Config): Promise<Database> {
    const database = new Database(config.databaseUrl);
    const pending = await pendingMigrations(database.pool).catch((error: unknown) => {
      const { message, code } = error as NodeJS.ErrnoException;
      throw new StartupError(`DATABASE_URL: cannot use Postgres (${message || code}).`);
    });
    if (pending.length > 0) {
      throw new StartupError('The database is not up to date. Run `quillgate migrate` first.');
    }
    return database;
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.pool.end(), this.control.pool.end()]);
  }
}
