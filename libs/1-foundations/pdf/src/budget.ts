import { LIMITS, tooComplex } from './limits.js';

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
const WORKS = Object.keys(COSTS) as Work[];

/**
 * `quick` is about 2 ms of work. Work is counted and not timed, so a file always gets the same
 * result.
 */
export type BudgetSize = 'quick' | 'full';

/**
 * A `quick` budget ran out. This does not mean that the file is bad: try again with a `full` one.
 */
export class BudgetExceeded extends Error {
  override readonly name = 'BudgetExceeded';

  constructor() {
    super('The PDF needs more work than the quick budget allows.');
  }
}

/** One kind of work: what a unit costs, and how many more its limit allows. */
interface Account {
  readonly cost: number;
  left: number;
}

/** Tracks how much more work may be spent on reading one document. */
export class Budget {
  private readonly accounts = new Map<Work, Account>();
  private nanosecondsLeft: number;

  /** `scale` multiplies the limits, for work that has to read a whole document. */
  constructor(
    readonly size: BudgetSize = 'full',
    scale = 1,
  ) {
    this.nanosecondsLeft = size === 'quick' ? QUICK_NANOSECONDS : Infinity;
    for (const work of WORKS) {
      this.accounts.set(work, { cost: COSTS[work], left: LIMITS[work].max * scale });
    }
  }

  spend(work: Work, amount = 1): void {
    const account = this.accounts.get(work)!;
    if ((this.nanosecondsLeft -= amount * account.cost) < 0) throw new BudgetExceeded();
    if ((account.left -= amount) < 0) throw tooComplex(work);
  }

  left(work: Work): number {
    const { cost, left } = this.accounts.get(work)!;
    return Math.max(0, Math.min(left, Math.floor(this.nanosecondsLeft / cost)));
  }

  /** The error for work that was stopped because it needs more than is `left`. */
  overrun(work: Work): Error {
    return this.size === 'quick' ? new BudgetExceeded() : tooComplex(work);
  }
}
