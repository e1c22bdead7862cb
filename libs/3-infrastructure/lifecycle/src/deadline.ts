/** A point in time on this process's monotonic clock. */
export class Deadline {
  private constructor(private readonly at: number) {}

  static in(ms: number): Deadline {
    return new Deadline(performance.now() + ms);
  }

  get leftMs(): number {
    return Math.max(0, this.at - performance.now());
  }

  get hasPassed(): boolean {
    return this.leftMs === 0;
  }

  plus(ms: number): Deadline {
    return new Deadline(this.at + ms);
  }

  /**
   * Returns the work's result, or that of `late` if the deadline passes. The work is not cancelled.
   */
  async race<Result>(work: Promise<Result>, late: () => Result): Promise<Result> {
    let timer: NodeJS.Timeout | undefined;
    const passed = new Promise((resolve) => (timer = setTimeout(resolve, this.leftMs)));
    try {
      return await Promise.race([work, passed.then(late)]);
    } finally {
      clearTimeout(timer);
    }
  }
}
