import type { Unavailable } from '#errors';
import type { Log } from '#log';

export const WRITE_FAULT_CAUSES = ['read-only', 'full', 'hanging', 'failing'] as const;
export type WriteFaultCause = (typeof WRITE_FAULT_CAUSES)[number];

interface Dependency {
  /** In metrics. */
  label: 'postgres' | 'redis' | 'storage';
  /** In the log. */
  name: string;
  refusal: (cause: WriteFaultCause) => Unavailable;
}

/** Whether one dependency takes writes. Each change is logged once. */
export class WriteFault {
  private current: WriteFaultCause | undefined;

  constructor(
    readonly dependency: Dependency,
    private readonly log: Log,
  ) {}

  get cause(): WriteFaultCause | undefined {
    return this.current;
  }

  /** The answer to a request that needs a write, while there is a fault. */
  get refusal(): Unavailable | undefined {
    return this.current && this.dependency.refusal(this.current);
  }

  /** @param fault The dependency's own code or message. It must not hold customer data. */
  raise(cause: WriteFaultCause, fault: string): void {
    // `failing` says less than a cause that is already known.
    if (this.current === cause || (this.current && cause === 'failing')) return;
    this.current = cause;
    this.log.error({ cause, fault }, `${this.dependency.name} does not take writes`);
  }

  clear(): void {
    if (this.current) this.log.info({}, `${this.dependency.name} takes writes again`);
    this.current = undefined;
  }
}

/** Everything that a process must be able to write to. Readiness and metrics read it. */
export class WriteFaults extends Set<WriteFault> {}
