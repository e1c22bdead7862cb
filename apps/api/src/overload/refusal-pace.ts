import { type Lifecycle, pause } from '#lifecycle';

/**
 * A flood's refusals wait, which slows a client that retries at once. A client that waits for
 * `Retry-After` loses little.
 */
const HOLD_MS = { least: 250, most: 1000 };
/** Sending a copy is about a third of its cost, so copies get a fifth of the event loop. */
const SENDING_SHARE = 1 / 16;
/** A busy event loop runs timers late, and the line may make up for this much. */
const LATE_MS = 50;

/**
 * Bounds the time that all floods take from accepted work. A connection sends its next request
 * only once it has its answer, so a flood is as fast as its refusals are sent.
 */
export class RefusalPace {
  private line = Promise.resolve();
  private restUntil = 0;

  constructor(private readonly lifecycle: Pick<Lifecycle, 'track'>) {}

  add(send: () => void): void {
    const since = performance.now();
    const latest = since + HOLD_MS.most;
    this.line = this.line.then(async () => {
      const due = Math.min(Math.max(since + HOLD_MS.least, this.restUntil), latest);
      if (due > performance.now()) await pause(due - performance.now());
      const start = performance.now();
      send();
      const earned = (performance.now() - start) / SENDING_SHARE;
      this.restUntil = Math.max(Math.min(this.restUntil, latest), start - LATE_MS) + earned;
    });
    void this.lifecycle.track(this.line);
  }
}
