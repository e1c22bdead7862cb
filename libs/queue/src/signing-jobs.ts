import type { Queue } from 'bullmq';
import type { Priority, Redis } from '#platform';
import { addJobs } from './add-jobs.js';
import type { SigningJob } from './queue-names.js';

/** BullMQ runs the lower number first. */
const JOB_PRIORITY = { interactive: 1, bulk: 2 } as const;

/** Carries granted signatures to the workers. A job may be lost or come twice. */
export class SigningJobs {
  constructor(
    private readonly queues: Map<string, Queue<SigningJob>>,
    private readonly redis: Redis,
  ) {
    // The main connection reports an outage.
    for (const queue of queues.values()) queue.on('error', () => undefined);
  }

  add(signer: string, granted: { id: string; lane: Priority }[]): Promise<void> {
    const jobs = granted.map(({ id, lane }) => ({
      name: 'sign',
      data: { signatureId: id } satisfies SigningJob,
      priority: JOB_PRIORITY[lane],
    }));
    return addJobs(this.redis, this.queues.get(signer), jobs);
  }
}
