import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Lifecycle } from '#platform';
import { Scheduler } from './scheduler.js';

const EVERY_MS = 1000;

/** Runs in both roles: signatures are likeliest to expire when no worker runs. */
@Injectable()
export class ExpiryLoop implements OnApplicationBootstrap {
  constructor(
    private readonly scheduler: Scheduler,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('expire', EVERY_MS, () => this.scheduler.expire());
  }
}
