import { OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import { Inject, type OnApplicationBootstrap, type Type } from '@nestjs/common';
import type { Job } from 'bullmq';
import type { SignerConfig } from '#config';
import { Lifecycle } from '#lifecycle';
import { Log } from '#log';
import { reconnectDelay } from '#redis';
import { type SigningJob, signingQueueName } from './queue-names.js';

export interface SigningJobHandler {
  run(signer: string, signatureIds: string[]): Promise<void>;
}

/** Makes the provider that takes one signer's jobs and gives them to the handler. */
export function signingProcessor(signer: SignerConfig, handler: Type<SigningJobHandler>): Type {
  const name = signingQueueName(signer.name);

  @Processor(name, {
    // Twice the slots, because a slot's next job can arrive before its last one has returned.
    concurrency: signer.capacity * 2,
    // The lease in Postgres decides who does the work. A stalled job is only cleared away.
    maxStalledCount: 0,
    runRetryDelay: reconnectDelay(Infinity),
    drainDelay: 1,
  })
  class QueueProcessor extends WorkerHost implements OnApplicationBootstrap {
    constructor(
      @Inject(handler) private readonly handler: SigningJobHandler,
      private readonly lifecycle: Lifecycle,
      private readonly log: Log,
    ) {
      super();
    }

    onApplicationBootstrap(): void {
      // Forced, because a gentle close waits for Redis. The lifecycle waits for the open calls.
      this.lifecycle.draining.addEventListener('abort', () => void this.worker.close(true));
    }

    process(job: Job<SigningJob>): Promise<void> {
      return this.lifecycle.inBackground(
        job.name,
        this.handler.run(signer.name, job.data.signatureIds),
      );
    }

    @OnWorkerEvent('error')
    onError(err: Error): void {
      this.log.debug({ err, queue: name }, 'job queue trouble');
    }
  }
  return QueueProcessor;
}
