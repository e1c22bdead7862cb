import { setTimeout as sleep } from 'node:timers/promises';
import { DeadlineExceeded } from '../errors.js';

/** A longer timer would fire at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

/**
 * The time limit of one SDK call, across all its requests and waits, and the caller's abort signal.
 */
export class Deadline {
  readonly signal: AbortSignal;
  /** The failure that is being retried. */
  failure: Error | undefined;
  private readonly endsAt: number;
  private readonly timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly ms: number,
    signal: AbortSignal | undefined,
  ) {
    const passed = new AbortController();
    this.signal = signal ? AbortSignal.any([signal, passed.signal]) : passed.signal;
    this.endsAt = performance.now() + ms;
    if (ms <= MAX_TIMER_MS) this.timer = setTimeout(() => passed.abort(this.exceeded()), ms);
  }

  /** Throws at once if a wait of this length would use up the remaining time. */
  assertRoomFor(ms: number): void {
    if (performance.now() + ms >= this.endsAt) throw this.exceeded();
  }

  async sleep(ms: number): Promise<void> {
    const { signal } = this;
    await sleep(Math.min(ms, MAX_TIMER_MS), undefined, { signal }).catch(() =>
      signal.throwIfAborted(),
    );
  }

  close(): void {
    clearTimeout(this.timer);
  }

  private exceeded(): DeadlineExceeded {
    return new DeadlineExceeded(this.ms, this.failure);
  }
}
