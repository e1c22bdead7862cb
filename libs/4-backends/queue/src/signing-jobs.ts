import type { Queue } from 'bullmq';
import type { Priority } from '#database';
import type { Redis } from '#redis';
import { addJobs } from './add-jobs.js';
import type { SigningJob } from './queue-names.js';

/** BullMQ runs the lower number first. */
const JOB_PRIORITY = { interactive: 1, bulk: 2 } as const;

/** Signatures that are granted together share a job, but not so many that other workers idle. */
const SIGNATURES_PER_JOB = 16;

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
    const jobs: { name: string; data: SigningJob; priority: number }[] = [];
    for (const { id, lane } of granted) {
      const priority = JOB_PRIORITY[lane];
      const last = jobs.at(-1);
      const hasRoom =
        last?.priority === priority && last.data.signatureIds.length < SIGNATURES_PER_JOB;
      if (hasRoom) last.data.signatureIds.push(id);
      else jobs.push({ name: 'sign', data: { signatureIds: [id] }, priority });
    }
    return addJobs(this.redis, this.queues.get(signer), jobs);
  }
}
