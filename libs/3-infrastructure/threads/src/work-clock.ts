/** A task's deadline, which counts only the time in which its thread can work. */
export class WorkClock {
  private readonly timeout = new AbortController();
  readonly signal = this.timeout.signal;
  private timer: NodeJS.Timeout | undefined;
  private startedAt = 0;
  private readonly waits: (() => number)[] = [];
  private excusedMs = 0;

  constructor(private msLeft: number) {
    this.start();
  }

  async pauseFor<Result>(wait: () => Promise<Result>): Promise<Result> {
    clearTimeout(this.timer);
    this.msLeft -= performance.now() - this.startedAt;
    return wait().finally(() => this.timer && this.start());
  }

  /** For a wait whose end is not announced. Its length is asked for only when time runs out. */
  excuse(msWaited: () => number): void {
    this.waits.push(msWaited);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private start(): void {
    this.startedAt = performance.now();
    this.timer = setTimeout(() => this.runOut(), Math.max(0, this.msLeft));
  }

  private runOut(): void {
    const waitedMs = this.waits.reduce((sum, msWaited) => sum + msWaited(), 0);
    this.msLeft = waitedMs - this.excusedMs;
    this.excusedMs = waitedMs;
    if (this.msLeft > 0) this.start();
    else this.timeout.abort();
  }
}
