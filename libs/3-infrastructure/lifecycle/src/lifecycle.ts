import { setMaxListeners } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Unavailable } from '#errors';
import { Log } from '#log';
import { pause } from './pause.js';

/** Tracks a process's work in progress, so that a shutdown can finish it first. */
@Injectable()
export class Lifecycle {
  private readonly drain = new AbortController();
  private readonly halt = new AbortController();
  private readonly open = new Set<Promise<unknown>>();
  private readonly loops: Promise<void>[] = [];

  constructor(private readonly log: Log) {
    setMaxListeners(0, this.drain.signal, this.halt.signal);
  }

  /** Aborts when the process is told to stop: from then on it takes nothing new. */
  get draining(): AbortSignal {
    return this.drain.signal;
  }

  /** The process does not stop before this has settled. */
  track<Result>(work: Promise<Result>): Promise<Result> {
    this.open.add(work);
    return work.finally(() => this.open.delete(work));
  }

  /** For work whose failure a later run repairs. Never rejects. */
  inBackground(name: string, work: Promise<unknown>): Promise<void> {
    return this.track(this.logFailure(name, work));
  }

  /** Runs a step at an interval, never two at once, until shutdown has finished the open work. */
  repeat(name: string, everyMs: number, step: () => Promise<unknown>): void {
    const loop = async (): Promise<void> => {
      while (!this.halt.signal.aborted) {
        await Promise.all([this.logFailure(name, step()), pause(everyMs, this.halt.signal)]);
      }
    };
    this.loops.push(loop());
  }

  async finishOpenWork(graceMs: number): Promise<void> {
    this.drain.abort();
    const grace = pause(graceMs, this.halt.signal).then(() => 'over' as const);
    while (this.open.size > 0) {
      if ((await Promise.race([Promise.allSettled(this.open), grace])) === 'over') break;
    }
    this.halt.abort();
    await Promise.all(this.loops);
  }

  private async logFailure(name: string, work: Promise<unknown>): Promise<void> {
    try {
      await work;
    } catch (err) {
      // An outage is logged once, where it is noticed, and not by each task that it fails.
      this.log[err instanceof Unavailable ? 'debug' : 'error']({ err, task: name }, 'task failed');
    }
  }
}
