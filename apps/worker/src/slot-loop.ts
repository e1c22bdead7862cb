import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Config } from '#config';
import { Lifecycle } from '#lifecycle';
import { Redis } from '#redis';
import { Scheduler, SignerStates } from '#signatures';

const EVERY_MS = 1000;

/**
 * Recovers slots and jobs after a crash or a lost message, so that nothing depends on a message
 * arriving.
 */
@Injectable()
export class SlotLoop implements OnApplicationBootstrap {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly signers: SignerStates,
    private readonly config: Config,
    private readonly redis: Redis,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    for (const { name } of this.config.signers) {
      this.lifecycle.repeat('tend-slots', EVERY_MS, () => this.tend(name));
    }
  }

  private async tend(signer: string): Promise<void> {
    const takesJobs = this.redis.isUp && !this.lifecycle.draining.aborted;
    if (takesJobs) await this.signers.reportForWork(signer);
    await this.scheduler.recover(signer);
    if (takesJobs) this.scheduler.fillSlots(signer);
  }
}
