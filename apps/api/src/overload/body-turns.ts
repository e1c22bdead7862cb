/** For this long after a request has arrived, large bodies give way. Most are answered by then. */
const GIVE_WAY_MS = 100;
/** While they give way, they rest so many times as long as they have worked. */
const REST_RATIO = 3;
/** A timer cannot wait for less. The cap keeps a stall of the process from counting as work. */
const REST_MS = { least: 1, most: 20 };

/**
 * Shares the event loop among large bodies. Each pass of the loop takes one step of one body, and
 * organizations alternate. While other requests arrive, all the steps get a quarter of the time.
 */
export class BodyTurns {
  /** In the order of their next turns. */
  private readonly waiting = new Map<string, (() => void)[]>();
  private isRunning = false;
  private givesWayUntil = 0;
  private restMs = 0;

  constructor(private readonly now = (): number => performance.now()) {}

  giveWay(): void {
    this.givesWayUntil = this.now() + GIVE_WAY_MS;
  }

  /** The step is what the caller then does until it next waits for I/O. */
  next(organizationId: string): Promise<void> {
    return new Promise((resolve) => {
      const steps = this.waiting.get(organizationId) ?? [];
      steps.push(resolve);
      this.waiting.set(organizationId, steps);
      if (!this.isRunning) this.run();
    });
  }

  private run(): void {
    this.isRunning = this.waiting.size > 0;
    if (!this.isRunning) return;
    let start: number;
    // Node runs the step, promises and all, between these two.
    setImmediate(() => {
      start = this.now();
      this.startStep();
    });
    setImmediate(() => this.restAfter(start));
  }

  private startStep(): void {
    const [organizationId, steps] = this.waiting.entries().next().value!;
    this.waiting.delete(organizationId);
    steps.shift()!();
    if (steps.length > 0) this.waiting.set(organizationId, steps);
  }

  private restAfter(start: number): void {
    const now = this.now();
    if (now < this.givesWayUntil) this.restMs += (now - start) * REST_RATIO;
    if (this.restMs < REST_MS.least) return this.run();
    const wholeMs = Math.floor(this.restMs);
    this.restMs -= wholeMs;
    setTimeout(() => this.run(), Math.min(wholeMs, REST_MS.most));
  }
}
