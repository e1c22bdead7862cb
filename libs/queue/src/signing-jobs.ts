import type { Queue } from 'bullmq';
import { Deadline, type Priority, type Redis, RedisUnavailable } from '#platform';
import type { SigningJob } from './queue-names.js';

/** BullMQ runs the lower number first. */
const JOB_PRIORITY = { interactive: 1, bulk: 2 } as const;
/** BullMQ waits for Redis to come back, which would hold up a stop. A lost job is added again. */
const ADD_TIMEOUT_MS = 3000;

/** Carries granted signatures to the workers. A job may be lost or come twice. */
export class SigningJobs {
  constructor(
    private readonly queues: Map<string, Queue<SigningJob>>,
    private readonly redis: Redis,
  ) {
    // The main connection reports an outage.
    for (const queue of queues.values()) queue.on('error', () => undefined);
  }

  async add(signer: string, granted: { id: string; lane: Priority }[]): Promise<void> {
    if (granted.length === 0) return;
    if (!this.redis.isUp) throw new RedisUnavailable();
    // No job id: BullMQ would drop a job added again while a dead worker still holds the first.
    const jobs = granted.map(({ id, lane }) => ({
      name: 'sign',
      data: { signatureId: id },
      opts: { priority: JOB_PRIORITY[lane], removeOnComplete: true, removeOnFail: true },
    }));
    const added = this.redis.run(async () => this.queues.get(signer)?.addBulk(jobs));
    await Deadline.in(ADD_TIMEOUT_MS).race(added, () => {
      throw new RedisUnavailable();
    });
  }
}
