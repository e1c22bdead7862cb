export interface GatheringRule {
  maxWaitMs: number;
  /** Whether the finished tasks go on now. It must be true once none is running. */
  areEnough(finished: number, running: number): boolean;
}

/** One or two tasks never wait. */
const UNTIL_HALF: GatheringRule = {
  maxWaitMs: 15,
  areEnough: (finished, running) => finished >= running,
};

interface Group {
  running: number;
  /** Lets each finished task go on. */
  finished: (() => void)[];
  timer?: NodeJS.Timeout;
}

/**
 * Lets tasks that finish one by one go on together, so that their next statement can be batched. A
 * finished task waits briefly, and only for tasks of its own key. A failed one does not wait.
 */
export class Gathering {
  private readonly groups = new Map<string, Group>();

  constructor(private readonly rule = UNTIL_HALF) {}

  async run<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const group = this.groups.get(key) ?? { running: 0, finished: [] };
    this.groups.set(key, group);
    group.running++;
    try {
      const result = await task();
      // Not awaited here, so that this task has left the running ones while it waits.
      return new Promise((resolve) => group.finished.push(() => resolve(result)));
    } finally {
      if (--group.running === 0) this.groups.delete(key);
      const { length } = group.finished;
      if (this.rule.areEnough(length, group.running)) release(group);
      else if (length > 0) group.timer ??= setTimeout(release, this.rule.maxWaitMs, group);
    }
  }
}

function release(group: Group): void {
  clearTimeout(group.timer);
  group.timer = undefined;
  for (const goOn of group.finished.splice(0)) goOn();
}
