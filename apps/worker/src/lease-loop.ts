import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Lifecycle } from '#lifecycle';
import { Leases } from '#signatures';

const EVERY_MS = 2000;

/** Keeps this worker's slots from being taken back while it works on them. */
@Injectable()
export class LeaseLoop implements OnApplicationBootstrap {
  constructor(
    private readonly leases: Leases,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('renew-leases', EVERY_MS, () => this.leases.renew());
  }
}
