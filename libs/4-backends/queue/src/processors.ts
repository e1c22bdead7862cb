import { OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import { Inject, type OnApplicationBootstrap, type Type } from '@nestjs/common';
import type { Job } from 'bullmq';
import type { SignerConfig } from '#config';
import { Lifecycle } from '#lifecycle';
import { Log } from '#log';
import { reconnectDelay } from '#redis';
import {
  DELIVERY_QUEUE,
  type DeliveryJob,
  type SigningJob,
  signingQueueName,
} from './queue-names.js';

/** A delivery mostly waits for its receiver. */
export const DELIVERIES_PER_WORKER = 1024;

export interface SigningJobHandler {
  run(signer: string, signatureIds: string[]): Promise<void>;
}

export interface DeliveryJobHandler {
  run(deliveryId: string): Promise<void>;
}

/** Makes the provider that takes one signer's jobs and gives them to the handler. */
export function signingProcessor(signer: SignerConfig, handler: Type<SigningJobHandler>): Type {
  // Twice the slots: a job still winds down while its slot's next one arrives.
  const queue = { name: signingQueueName(signer.name), concurrency: signer.capacity * 2 };
  return processor(queue, handler, (own, job: SigningJob) =>
    own.run(signer.name, job.signatureIds),
  );
}

export function deliveryProcessor(handler: Type<DeliveryJobHandler>): Type {
  const queue = { name: DELIVERY_QUEUE, concurrency: DELIVERIES_PER_WORKER };
  return processor(queue, handler, (own, job: DeliveryJob) => own.run(job.deliveryId));
}

function processor<Handler, Data>(
  queue: { name: string; concurrency: number },
  handler: Type<Handler>,
  run: (handler: Handler, data: Data) => Promise<void>,
): Type {
  @Processor(queue.name, {
    concurrency: queue.concurrency,
    // The lease in Postgres decides who does the work. A stalled job is only cleared away.
    maxStalledCount: 0,
    runRetryDelay: reconnectDelay(Infinity),
    drainDelay: 1,
  })
  class QueueProcessor extends WorkerHost implements OnApplicationBootstrap {
    constructor(
      @Inject(handler) private readonly handler: Handler,
      private readonly lifecycle: Lifecycle,
      private readonly log: Log,
    ) {
      super();
    }

    onApplicationBootstrap(): void {
      // Forced, because a gentle close waits for Redis. The lifecycle waits for the open calls.
      this.lifecycle.draining.addEventListener('abort', () => void this.worker.close(true));
    }

    process(job: Job<Data>): Promise<void> {
      return this.lifecycle.inBackground(job.name, run(this.handler, job.data));
    }

    @OnWorkerEvent('error')
    onError(err: Error): void {
      this.log.debug({ err, queue: queue.name }, 'job queue trouble');
    }
  }
  return QueueProcessor;
}
