import pLimit, { type LimitFunction } from 'p-limit';

/** Runs at most so many tasks at once for each key, in the order asked. */
export class KeyedLimit {
  private readonly gates = new Map<string, { limit: LimitFunction; users: number }>();

  constructor(private readonly atOnce: number) {}

  async run<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const gate = this.gates.get(key) ?? { limit: pLimit(this.atOnce), users: 0 };
    this.gates.set(key, gate);
    gate.users++;
    try {
      return await gate.limit(task);
    } finally {
      if (--gate.users === 0) this.gates.delete(key);
    }
  }
}
