import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { StartupError } from '#errors';
import { Lifecycle, watchForSilence } from '#lifecycle';
import { Log } from '#log';
import { Database } from './database.js';

const PROBE_EVERY_MS = 500;

/** Tracks whether Postgres is reachable, and for how long it has been. */
@Injectable()
export class DatabaseHealth implements OnModuleInit, OnApplicationShutdown {
  private upSince: number | undefined = performance.now();
  private endWatch?: () => void;
  private refusal?: string;

  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  get isUp(): boolean {
    return this.upSince !== undefined;
  }

  get upForMs(): number {
    return this.upSince === undefined ? 0 : performance.now() - this.upSince;
  }

  onModuleInit(): void {
    this.lifecycle.repeat('probe-database', PROBE_EVERY_MS, () => this.probe());
    this.endWatch = watchForSilence(
      () => this.database.bytesRead,
      () => {
        this.markDown(new Error('It has stopped answering.'));
        this.database.cutOff();
      },
    );
  }

  onApplicationShutdown(): void {
    this.endWatch?.();
  }

  private async probe(): Promise<void> {
    try {
      await this.database.probe();
      if (!this.isUp) this.log.info({}, 'Postgres is back');
      this.upSince ??= performance.now();
    } catch (err) {
      this.markDown(err);
      // Postgres is up, but a connection check rejects this process. Waiting may not fix that.
      const { cause } = err as Error;
      if (cause instanceof StartupError && cause.message !== this.refusal) {
        this.refusal = cause.message;
        this.log.error({}, cause.message);
      }
    }
  }

  private markDown(err: unknown): void {
    if (this.isUp) this.log.error({ err }, 'Postgres cannot be reached');
    this.upSince = undefined;
  }
}
