import { setTimeout as sleep } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';

const SLOW_MS = 100;
/** An organization's next task is expected to be slow if it comes this soon after a slow one. */
const REMEMBER_MS = 1000;
/** A task that takes longer than this gives up its place, and keeps nobody waiting. */
const HOLD_MS = 1000;

/**
 * Keeps runs of slow tasks off some of the cores. While all cores are busy, each step of every
 * other request waits for the system's scheduler, whatever the threads' niceness.
 */
export class SlowTasks {
  private readonly slow = new Map<string, NodeJS.Timeout>();
  private readonly places: LimitFunction;

  constructor(atOnce: number) {
    this.places = pLimit(atOnce);
  }

  /** Runs `start` now, or once there is a place if the organization's last task was slow. */
  inTurn<Result>(organizationId: string, start: () => Promise<Result>): Promise<Result> {
    clearTimeout(this.slow.get(organizationId));
    if (!this.slow.delete(organizationId)) return start();
    return new Promise((resolve) => {
      void this.places(() => {
        const task = start();
        resolve(task);
        return Promise.race([Promise.allSettled([task]), sleep(HOLD_MS, null, { ref: false })]);
      });
    });
  }

  ended(organizationId: string, tookMs: number): void {
    if (tookMs < SLOW_MS) return;
    const forget = setTimeout(() => this.slow.delete(organizationId), REMEMBER_MS);
    this.slow.set(organizationId, forget.unref());
  }
}
