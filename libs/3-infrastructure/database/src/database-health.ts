import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { StartupError } from '#errors';
import { Lifecycle, watchForSilence, type WriteFault } from '#lifecycle';
import { Log } from '#log';
import { Database } from './database.js';
import { WriteProbe } from './write-probe.js';

const PROBE_EVERY_MS = 500;

/** Tracks whether Postgres is reachable and takes writes, and for how long it has done both. */
@Injectable()
export class DatabaseHealth implements OnModuleInit, OnApplicationShutdown {
  private upSince: number | undefined = performance.now();
  private writableSince = performance.now();
  private endWatches: (() => void)[] = [];
  private readonly writes: WriteProbe;
  private refusal?: string;

  constructor(
    private readonly database: Database,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {
    this.writes = new WriteProbe(database, log);
  }

  get writeFault(): WriteFault {
    return this.writes.fault;
  }

  get isUp(): boolean {
    return this.upSince !== undefined;
  }

  /** No lease can be renewed without a write, so a write fault counts as an outage here. */
  get upForMs(): number {
    if (this.upSince === undefined || this.writeFault.cause) return 0;
    return performance.now() - Math.max(this.upSince, this.writableSince);
  }

  onModuleInit(): void {
    this.lifecycle.repeat('probe-database', PROBE_EVERY_MS, () => this.probe());
    const { sockets } = this.database.probes;
    const ofProbe = watchForSilence(
      () => sockets.bytesRead,
      () => sockets.closeAll(),
    );
    const ofServer = watchForSilence(
      () => this.database.bytesRead,
      () => {
        this.markDown(new Error('It has stopped answering.'));
        this.database.cutOff();
      },
    );
    this.endWatches = [ofProbe, ofServer];
  }

  onApplicationShutdown(): void {
    for (const end of this.endWatches) end();
  }

  private async probe(): Promise<void> {
    try {
      const findings = await this.database.probe();
      if (findings.silent > 0) {
        this.log.info({ connections: findings.silent }, 'replaced a silent connection to Postgres');
      }
      this.writes.step(findings);
      if (this.writeFault.cause) this.writableSince = performance.now();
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
    this.writes.noteOutage();
  }
}
