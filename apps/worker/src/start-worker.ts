import { Module } from '@nestjs/common';
import { IdempotencyModule } from '#idempotency';
import { type Config, type RunningService, serve } from '#platform';
import { QueueModule, signingProcessor } from '#queue';
import { SignaturesModule, SigningJob } from '#signatures';
import { LeaseLoop } from './lease-loop.js';
import { ProbeLoop } from './probe-loop.js';
import { PurgeLoop } from './purge-loop.js';
import { SlotLoop } from './slot-loop.js';

@Module({
  imports: [IdempotencyModule, SignaturesModule],
  providers: [LeaseLoop, ProbeLoop, PurgeLoop, SlotLoop],
})
class WorkerModule {}

export function startWorker(config: Config): Promise<RunningService> {
  return serve(config, {
    module: WorkerModule,
    imports: [QueueModule.forRoot(config)],
    providers: config.signers.map((signer) => signingProcessor(signer, SigningJob)),
  });
}
