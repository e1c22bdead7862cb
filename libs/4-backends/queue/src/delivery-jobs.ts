import { InjectQueue } from '@nestjs/bullmq';
import { Injectable } from '@nestjs/common';
import type { Queue } from 'bullmq';
import { Redis } from '#redis';
import { addJobs } from './add-jobs.js';
import { DELIVERY_QUEUE, type DeliveryJob } from './queue-names.js';

/** Carries granted deliveries to the workers. A job may be lost or come twice. */
@Injectable()
export class DeliveryJobs {
  constructor(
    @InjectQueue(DELIVERY_QUEUE) private readonly queue: Queue<DeliveryJob>,
    private readonly redis: Redis,
  ) {
    // The main connection reports an outage.
    queue.on('error', () => undefined);
  }

  add(ids: string[]): Promise<void> {
    const jobs = ids.map((id) => ({
      name: 'deliver',
      data: { deliveryId: id } satisfies DeliveryJob,
    }));
    return addJobs(this.redis, this.queue, jobs);
  }
}
