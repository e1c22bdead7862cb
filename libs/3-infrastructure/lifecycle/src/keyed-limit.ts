import pLimit, { type LimitFunction } from 'p-limit';

/** Limits how many tasks run at once for each key. Tasks start in order of arrival. */
export class KeyedLimit {
  private readonly gates = new Map<string, { limit: LimitFunction; users: number }>();
  private readonly shared: LimitFunction | undefined;

  /** @param inAll A limit over all keys together. Keys take turns at it. */
  constructor(
    private readonly atOnce: number,
    inAll?: number,
  ) {
    this.shared = inAll === undefined ? undefined : pLimit(inAll);
  }

  async run<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const gate = this.gates.get(key) ?? { limit: pLimit(this.atOnce), users: 0 };
    this.gates.set(key, gate);
    gate.users++;
    try {
      const { shared } = this;
      return await gate.limit(shared ? () => shared(task) : task);
    } finally {
      if (--gate.users === 0) this.gates.delete(key);
    }
  }
}
