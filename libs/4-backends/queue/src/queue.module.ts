import { BullModule, getQueueToken } from '@nestjs/bullmq';
import { type DynamicModule, Module } from '@nestjs/common';
import type { Queue } from 'bullmq';
import type { Config } from '#config';
import { Redis } from '#redis';
import { CompletionNotices } from './completion-notices.js';
import { KEY_PREFIX, type SigningJob, signingQueueName } from './queue-names.js';
import { SigningJobs } from './signing-jobs.js';

@Module({})
export class QueueModule {
  static forRoot(config: Config): DynamicModule {
    const signers = config.signers.map(({ name }) => name);
    return {
      module: QueueModule,
      global: true,
      imports: [
        BullModule.forRootAsync({
          inject: [Redis],
          useFactory: (redis: Redis) => ({
            connection: redis.patientConnection(),
            prefix: KEY_PREFIX,
            streams: { events: { maxLen: 10 } },
          }),
        }),
        // Nest treats the settings above as optional: if Redis fails to start, a queue would fall
        // back on BullMQ's default address. Each queue injects Redis, so that it fails instead.
        BullModule.registerQueueAsync(
          ...signers.map(signingQueueName).map((name) => ({
            name,
            inject: [Redis],
            useFactory: () => ({}),
          })),
        ),
      ],
      providers: [
        CompletionNotices,
        {
          provide: SigningJobs,
          inject: [Redis, ...signers.map((name) => getQueueToken(signingQueueName(name)))],
          useFactory: (redis: Redis, ...queues: Queue<SigningJob>[]) =>
            new SigningJobs(
              new Map(queues.map((queue, i) => [signers[i] as string, queue])),
              redis,
            ),
        },
      ],
      exports: [CompletionNotices, SigningJobs],
    };
  }
}
