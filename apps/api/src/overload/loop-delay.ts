const SAMPLE_MS = 20;
const WINDOW_MS = 2000;
/** A few slow event-loop iterations do not mean overload, however long they took. */
const MIN_SAMPLES = 12;

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * The sustained event-loop delay over the last two seconds. It is the lower quartile of a timer's
 * delays, so a burst, one large body or a garbage collection pause does not change it. A delay
 * counts only as far as this process used the CPU during it. A busy machine therefore does not
 * change it either, since refusing callers would not help there.
 */
export class LoopDelay {
  private readonly samples = Array.from({ length: MIN_SAMPLES }, () => ({ at: 0, delay: 0 }));
  private sustained: number | undefined;

  get ms(): number {
    const { samples } = this;
    return (this.sustained ??= samples.map(({ delay }) => delay).sort((a, b) => a - b)[
      Math.floor(samples.length / 4)
    ] as number);
  }

  /** Returns a function that stops the measuring. */
  start(): () => void {
    let last = { at: performance.now(), cpu: cpuMs() };
    const timer = setInterval(() => {
      const now = { at: performance.now(), cpu: cpuMs() };
      this.record(now.at, now.at - last.at, now.cpu - last.cpu);
      last = now;
    }, SAMPLE_MS).unref();
    return () => {
      clearInterval(timer);
    };
  }

  record(at: number, elapsedMs: number, usedCpuMs: number): void {
    const { samples } = this;
    samples.push({ at, delay: Math.max(0, Math.min(elapsedMs, usedCpuMs) - SAMPLE_MS) });
    while (samples.length > MIN_SAMPLES && samples[0]!.at < at - WINDOW_MS) samples.shift();
    this.sustained = undefined;
  }
}
