/** A task's deadline, which counts only the time in which its thread can work. */
export class WorkClock {
  private readonly timeout = new AbortController();
  readonly signal = this.timeout.signal;
  private timer: NodeJS.Timeout | undefined;
  private startedAt = 0;

  constructor(private msLeft: number) {
    this.start();
  }

  async pauseFor<Result>(wait: () => Promise<Result>): Promise<Result> {
    clearTimeout(this.timer);
    this.msLeft -= performance.now() - this.startedAt;
    return wait().finally(() => this.timer && this.start());
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private start(): void {
    this.startedAt = performance.now();
    this.timer = setTimeout(() => this.timeout.abort(), Math.max(0, this.msLeft));
  }
}
