import pLimit, { type LimitFunction } from 'p-limit';

/** Limits how many tasks run at once for each key. Tasks start in order of arrival. */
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
