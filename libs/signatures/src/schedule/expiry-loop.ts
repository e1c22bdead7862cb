import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Config, Lifecycle } from '#platform';
import { Scheduler } from './scheduler.js';

const EVERY_MS = 1000;

/** Runs in both roles: signatures are likeliest to expire when no worker runs. */
@Injectable()
export class ExpiryLoop implements OnApplicationBootstrap {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly config: Config,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('expire', EVERY_MS, () => this.expire());
  }

  private async expire(): Promise<void> {
    // A signature granted just after the last worker died still waits, though it has a slot.
    for (const { name } of this.config.signers) {
      await this.scheduler.recover(name, { reapLeases: false });
    }
    await this.scheduler.expire();
  }
}
