const MAX_WAIT_MS = 15;

interface Group {
  running: number;
  /** Lets each finished task go on. */
  finished: (() => void)[];
  timer?: NodeJS.Timeout;
}

/**
 * Lets tasks that finish one by one go on together, so that their next statement can be batched. A
 * finished task waits briefly, and only while more tasks of its key are running than have finished.
 * So one or two tasks never wait, and no key waits for another's.
 */
export class Gathering {
  private readonly groups = new Map<string, Group>();

  async run<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const group = this.groups.get(key) ?? { running: 0, finished: [] };
    this.groups.set(key, group);
    group.running++;
    try {
      return await task();
    } finally {
      if (--group.running === 0) this.groups.delete(key);
      await new Promise<void>((goOn) => {
        if (group.finished.push(goOn) >= group.running) release(group);
        else group.timer ??= setTimeout(release, MAX_WAIT_MS, group);
      });
    }
  }
}

function release(group: Group): void {
  clearTimeout(group.timer);
  group.timer = undefined;
  for (const goOn of group.finished.splice(0)) goOn();
}
