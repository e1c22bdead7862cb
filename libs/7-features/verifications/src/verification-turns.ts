import { availableParallelism } from 'node:os';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import pLimit from 'p-limit';
import { Unavailable } from '#errors';
import { Deadline, KeyedLimit } from '#lifecycle';
import { type RunInThread, Threads } from '#threads';

const POOL = {
  /** Half of the cores, but never one: an organization would then wait out another's document. */
  threads: Math.min(8, Math.max(2, Math.floor(availableParallelism() / 2))),
  deadlineMs: 10_000,
  heapMib: 512,
};
/** For each organization. */
const MAX_OPEN = 64;
/** While one of an organization's verifications has waited this long, it may add none. */
const STALE_MS = 5000;
/** Longer than the slowest document may hold a thread. */
const MAX_WAIT_MS = POOL.deadlineMs + 2000;

export class VerifierBusy extends Unavailable {
  constructor() {
    super('More verifications wait than can be made in time. Please retry.', {
      reason: 'overloaded',
    });
  }
}

/** Runs its work in the organization's turn. Load the file there: what waits should hold none. */
export type InTurn = <Result>(work: (run: RunInThread) => Promise<Result>) => Promise<Result>;

interface Queue {
  open: number;
  /** When each that waits becomes stale, the oldest first. */
  waiting: Set<Deadline>;
}

/** The queue for verification's threads. Signing has others, and so never waits for these. */
@Injectable()
export class VerificationTurns implements OnApplicationShutdown {
  private readonly threads = new Threads(POOL);
  // In front of the pool's own turns, from which work that waits for a thread cannot withdraw.
  private readonly turns = new KeyedLimit(1);
  private readonly freeThread = pLimit(POOL.threads);
  private readonly queues = new Map<string, Queue>();

  /** Gives one verification a place in the queue, or refuses it at once. */
  async admit<Result>(
    organizationId: string,
    verification: (inTurn: InTurn) => Promise<Result>,
  ): Promise<Result> {
    const queue = this.queues.get(organizationId) ?? { open: 0, waiting: new Set() };
    const [oldest] = queue.waiting;
    if (queue.open >= MAX_OPEN || oldest?.hasPassed) throw new VerifierBusy();
    this.queues.set(organizationId, queue);
    queue.open++;
    try {
      return await verification((work) => this.inTurn(organizationId, queue, work));
    } finally {
      if (--queue.open === 0) this.queues.delete(organizationId);
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.threads.onApplicationShutdown();
  }

  private inTurn<Result>(
    organizationId: string,
    { waiting }: Queue,
    work: (run: RunInThread) => Promise<Result>,
  ): Promise<Result> {
    const place = Deadline.in(STALE_MS);
    waiting.add(place);
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        waiting.delete(place);
        reject(new VerifierBusy());
      }, MAX_WAIT_MS);
      const start = async (): Promise<void> => {
        clearTimeout(timer);
        if (waiting.delete(place)) resolve(await this.threads.inTurn(organizationId, work));
      };
      this.turns.run(organizationId, () => this.freeThread(start)).catch(reject);
    });
  }
}
