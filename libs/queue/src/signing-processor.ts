import { OnWorkerEvent, Processor, WorkerHost } from '@nestjs/bullmq';
import { Inject, type OnApplicationBootstrap, type Type } from '@nestjs/common';
import type { Job } from 'bullmq';
import { Lifecycle, Log, reconnectDelay, type SignerConfig } from '#platform';
import { type SigningJob, signingQueueName } from './queue-names.js';

export interface SigningJobHandler {
  run(signer: string, signatureId: string): Promise<void>;
}

/** Makes the provider that takes one signer's jobs and gives them to the handler. */
export function signingProcessor(signer: SignerConfig, handler: Type<SigningJobHandler>): Type {
  @Processor(signingQueueName(signer.name), {
    // Twice the slots: a job still winds down while its slot's next one arrives.
    concurrency: signer.capacity * 2,
    // The lease in Postgres decides who works on a signature. A stalled job is only cleared away.
    maxStalledCount: 0,
    runRetryDelay: reconnectDelay(Infinity),
    drainDelay: 1,
  })
  class SigningProcessor extends WorkerHost implements OnApplicationBootstrap {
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
        'sign',
        this.handler.run(signer.name, job.data.signatureId),
      );
    }

    @OnWorkerEvent('error')
    onError(err: Error): void {
      this.log.debug({ err, signer: signer.name }, 'job queue trouble');
    }
  }
  return SigningProcessor;
}
