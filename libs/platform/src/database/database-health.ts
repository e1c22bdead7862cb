import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Lifecycle } from '../lifecycle/lifecycle.js';
import { Log } from '../telemetry/log.js';
import { Database } from './database.js';

const PROBE_EVERY_MS = 500;

/** Whether Postgres answers, and for how long it has. */
@Injectable()
export class DatabaseHealth implements OnModuleInit {
  private upSince: number | undefined = performance.now();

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
  }

  private async probe(): Promise<void> {
    try {
      await this.database.control.query('SELECT 1');
      if (!this.isUp) this.log.info({}, 'Postgres is back');
      this.upSince ??= performance.now();
    } catch (err) {
      if (this.isUp) this.log.error({ err }, 'Postgres cannot be reached');
      this.upSince = undefined;
    }
  }
}
