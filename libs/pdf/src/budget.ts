import { checkLimit, LIMITS, tooComplex } from './limits.js';

/** About what one unit of each kind of work takes, in nanoseconds. */
const COSTS = {
  steps: 100,
  decodedBytes: 8,
  scannedBytes: 10,
  values: 800,
  cipherCalls: 10_000,
  keyRounds: 40_000,
} as const;
const QUICK_NANOSECONDS = 2_000_000;

type Work = keyof typeof COSTS;

/** `quick` is about 2 ms of work. It is counted, not timed, so a file always fares the same. */
export type BudgetSize = 'quick' | 'full';

/** A `quick` budget ran out. It says nothing of the file: start again with a `full` one. */
export class BudgetExceeded extends Error {
  override readonly name = 'BudgetExceeded';

  constructor() {
    super('The PDF needs more work than the quick budget allows.');
  }
}

/** The work that reading one document has cost so far. */
export class Budget {
  private readonly spent: Record<Work, number> = {
    steps: 0,
    decodedBytes: 0,
    scannedBytes: 0,
    values: 0,
    cipherCalls: 0,
    keyRounds: 0,
  };
  private nanosecondsLeft: number;

  /** `scale` multiplies the limits, for work that has to read a whole document. */
  constructor(
    readonly size: BudgetSize = 'full',
    private readonly scale = 1,
  ) {
    this.nanosecondsLeft = size === 'quick' ? QUICK_NANOSECONDS : Infinity;
  }

  spend(work: Work, amount = 1): void {
    this.nanosecondsLeft -= amount * COSTS[work];
    if (this.nanosecondsLeft < 0) throw new BudgetExceeded();
    checkLimit(work, (this.spent[work] += amount) / this.scale);
  }

  left(work: Work): number {
    const affordable = Math.floor(this.nanosecondsLeft / COSTS[work]);
    return Math.max(0, Math.min(LIMITS[work].max * this.scale - this.spent[work], affordable));
  }

  /** The error for work that was stopped because it needs more than is `left`. */
  overrun(work: Work): Error {
    return this.size === 'quick' ? new BudgetExceeded() : tooComplex(work);
  }
}
