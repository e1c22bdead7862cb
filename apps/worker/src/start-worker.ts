import { Module } from '@nestjs/common';
import { type Config, type RunningService, serve } from '#platform';
import { QueueModule, signingProcessor } from '#queue';
import { SignaturesModule, SigningJob } from '#signatures';
import { LeaseLoop } from './lease-loop.js';
import { SlotLoop } from './slot-loop.js';

@Module({ imports: [SignaturesModule], providers: [LeaseLoop, SlotLoop] })
class WorkerModule {}

export function startWorker(config: Config): Promise<RunningService> {
  return serve(config, {
    module: WorkerModule,
    imports: [QueueModule.forRoot(config)],
    providers: config.signers.map((signer) => signingProcessor(signer, SigningJob)),
  });
}
