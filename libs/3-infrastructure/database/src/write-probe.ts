import pg from 'pg';
import { WriteFault, type WriteFaultCause } from '#lifecycle';
import type { Log } from '#log';
import { DatabaseRefusesWrites } from './database-errors.js';
import type { Database } from './database.js';
import type { Findings } from './session-watch.js';

/** These count the health checks, which run twice a second. */
const PROBE_EVERY_CHECKS = 2;
const TRY_SPACE_EVERY_CHECKS = 60;
const HANGS_AFTER_CHECKS = 6;
/** More than one, so that a server at the edge of its disk does not come and go with each probe. */
const PASSES_TO_RECOVER = 2;
/** A single failure may be that of one connection. */
const FAILURES_TO_RAISE = 3;

const CAUSES: Record<string, WriteFaultCause | undefined> = { 25006: 'read-only', 53100: 'full' };

/** Finds out whether Postgres commits, from a trial write and from real statements' errors. */
export class WriteProbe {
  readonly fault: WriteFault;
  private checks = 0;
  private isOpen = false;
  private checksAtWork = 0;
  private passes = 0;
  private failures = 0;

  constructor(
    private readonly database: Database,
    log: Log,
  ) {
    const refusal = (cause: WriteFaultCause): DatabaseRefusesWrites =>
      new DatabaseRefusesWrites(cause);
    this.fault = new WriteFault({ label: 'postgres', name: 'Postgres', refusal }, log);
    database.onRefusedStatement((error) => {
      // While commits hang, it is this process that has made its sessions read-only.
      if (this.fault.cause !== 'hanging') this.noteError(error);
    });
  }

  /** Call it after each health check that passed. */
  step({ atWork, writing }: Findings): void {
    const own = [...this.database.trials.sessions.open.values()];
    if (own.some((session) => atWork.includes(session))) this.checksAtWork++;
    if (this.isOpen && this.checksAtWork >= HANGS_AFTER_CHECKS) {
      this.raise('hanging', 'A commit has not returned for 3 seconds.');
    }
    // Their callers get an answer, and their places in the pool go to reads.
    if (this.fault.cause === 'hanging') {
      for (const session of writing) if (!own.includes(session)) session.cut();
    }
    if (this.checks++ % PROBE_EVERY_CHECKS === 0 && !this.isOpen) void this.probe();
  }

  /** Failures during an outage say nothing about writes. */
  noteOutage(): void {
    this.failures = this.checksAtWork = 0;
  }

  private async probe(): Promise<void> {
    const triesSpace = this.fault.cause === 'full' || this.checks % TRY_SPACE_EVERY_CHECKS === 1;
    this.isOpen = true;
    this.checksAtWork = 0;
    try {
      await this.database.trials.query('SELECT probe_write($1)', [triesSpace]);
      this.failures = 0;
      if (this.fault.cause && ++this.passes >= PASSES_TO_RECOVER) this.recover();
    } catch (thrown) {
      const error = ((thrown as Error).cause ?? thrown) as Error;
      this.passes = 0;
      this.noteError(error);
      if (++this.failures >= FAILURES_TO_RAISE) this.raise('failing', error.message);
    } finally {
      this.isOpen = false;
    }
  }

  private noteError(error: unknown): void {
    if (!(error instanceof pg.DatabaseError)) return;
    const cause = CAUSES[error.code ?? ''];
    if (cause) this.raise(cause, error.message);
  }

  private raise(cause: WriteFaultCause, message: string): void {
    this.passes = 0;
    // A setting of the database or role, or a failover, may show only on new connections.
    if (cause === 'read-only' && !this.fault.cause) this.database.retireSessions();
    this.fault.raise(cause, message);
    this.database.refuseWrites(this.fault.cause === 'hanging');
  }

  private recover(): void {
    this.database.refuseWrites(false);
    // Sessions from the time of the fault may have stayed read-only.
    this.database.retireSessions();
    this.fault.clear();
  }
}
