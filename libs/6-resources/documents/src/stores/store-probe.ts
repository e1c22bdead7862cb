import { randomUUID } from 'node:crypto';
import { addAbortListener } from 'node:events';
import type { WriteFault, WriteFaultCause } from '#lifecycle';
import { type ContentStore, StoreFailed } from './content-store.js';

/** Ticks are counted, not time, so that a stall of this process counts as one. */
const TICK_MS = 500;
const TRIAL_EVERY_TICKS = 20;
/** While there is a fault, or a write is waiting. */
const SUSPECT_TRIAL_EVERY_TICKS = 2;
const HANGS_AFTER_TICKS = 6;
const TRIAL_WITHIN_MS = 10_000;
const TRIAL_BYTES = 16;

const CAUSES: Record<string, WriteFaultCause | undefined> = {
  ENOSPC: 'full',
  EDQUOT: 'full',
  QuotaExceeded: 'full',
  XMinioStorageFull: 'full',
  EROFS: 'read-only',
  EACCES: 'read-only',
  EPERM: 'read-only',
  AccessDenied: 'read-only',
};

/** Finds out whether a store takes writes: from real ones, and from a trial when there are none. */
export class StoreProbe {
  private readonly id = `trial-${randomUUID()}`;
  private readonly timer = setInterval(() => this.tick(), TICK_MS).unref();
  private readonly openPuts = new Set<AbortController>();
  private trial: Promise<void> | undefined;
  /** Since a write last passed, or a trial began. */
  private ticks = 0;
  /** A store that is nearly full takes a small write, so a trial is as large as one that failed. */
  private trialBytes = TRIAL_BYTES;

  constructor(
    private readonly store: ContentStore,
    readonly fault: WriteFault,
  ) {}

  async put(id: string, segment: number, bytes: Buffer, signal: AbortSignal): Promise<void> {
    if (this.hangs) throw new StoreFailed('Hanging');
    const { length } = bytes;
    const giveUp = new AbortController();
    this.openPuts.add(giveUp);
    try {
      const put = this.store.put(id, segment, bytes, AbortSignal.any([signal, giveUp.signal]));
      await untilAborted(put, signal, () => this.store.delete(id, segment + 1));
      if (!this.fault.cause) this.ticks = 0;
    } catch (error) {
      // A write that ran out of time may only have been large. The trial decides.
      if (error instanceof StoreFailed && !signal.aborted && !giveUp.signal.aborted) {
        this.trialBytes = Math.max(this.trialBytes, length);
        this.raise(error);
      }
      throw error;
    } finally {
      this.openPuts.delete(giveUp);
    }
  }

  /** Waits for an open trial, so that it leaves nothing behind. */
  async stop(): Promise<void> {
    clearInterval(this.timer);
    if (!this.fault.cause) await this.trial;
  }

  get hangs(): boolean {
    return this.trial !== undefined && this.ticks >= HANGS_AFTER_TICKS;
  }

  private tick(): void {
    this.ticks++;
    const isSuspect = this.fault.cause !== undefined || this.openPuts.size > 0;
    if (this.hangs) {
      this.fault.raise('hanging', 'A write has not returned for 3 seconds.');
      for (const put of this.openPuts) put.abort();
    } else if (this.ticks >= (isSuspect ? SUSPECT_TRIAL_EVERY_TICKS : TRIAL_EVERY_TICKS)) {
      this.trial ??= this.tryWrite().finally(() => (this.trial = undefined));
    }
  }

  private async tryWrite(): Promise<void> {
    this.ticks = 0;
    const bytes = Buffer.alloc(this.trialBytes);
    try {
      await this.store.put(this.id, 0, bytes, AbortSignal.timeout(TRIAL_WITHIN_MS));
      // Or a slow write would count against the deletion too, and raise the fault again.
      this.ticks = 0;
      if (bytes.length === this.trialBytes) {
        this.trialBytes = TRIAL_BYTES;
        this.fault.clear();
      }
    } catch (error) {
      this.raise(error as StoreFailed);
    }
    // A write that failed may have stored a part. The next trial has the same id.
    await this.store.delete(this.id, 1).catch(() => undefined);
  }

  private raise({ code, message }: StoreFailed): void {
    this.fault.raise(CAUSES[code] ?? 'failing', message);
  }
}

/**
 * A write to a folder cannot be stopped, but its request must get an answer. If the write passes
 * later, it is undone, since its object may have been swept by then.
 */
function untilAborted(
  put: Promise<void>,
  signal: AbortSignal,
  undo: () => Promise<void>,
): Promise<void> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      reject(new StoreFailed('TimeoutError'));
      put.then(undo).catch(() => undefined);
    };
    const listening = addAbortListener(signal, giveUp);
    put.finally(() => listening[Symbol.dispose]()).then(resolve, reject);
  });
}
