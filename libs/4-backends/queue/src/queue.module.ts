import { BullModule, getQueueToken } from '@nestjs/bullmq';
import { type DynamicModule, Module } from '@nestjs/common';
import type { Queue } from 'bullmq';
import type { Config } from '#config';
import { Redis } from '#redis';
import { CompletionNotices } from './completion-notices.js';
import { DeliveryJobs } from './delivery-jobs.js';
import { DELIVERY_QUEUE, KEY_PREFIX, type SigningJob, signingQueueName } from './queue-names.js';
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
        // To Nest the settings above are optional. So that a queue does not go on to BullMQ's
        // default address when Redis has failed the start, each names Redis itself.
        BullModule.registerQueueAsync(
          ...[...signers.map(signingQueueName), DELIVERY_QUEUE].map((name) => ({
            name,
            inject: [Redis],
            useFactory: () => ({}),
          })),
        ),
      ],
      providers: [
        CompletionNotices,
        DeliveryJobs,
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
      exports: [CompletionNotices, DeliveryJobs, SigningJobs],
    };
  }
}
