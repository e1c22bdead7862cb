import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ExpiryWarnings } from '#credentials';
import { Outbox } from '#events';
import { Lifecycle } from '#lifecycle';

const DRAIN_EVERY_MS = 250;
const WARN_EVERY_MS = 2000;

/** Hands events to their subscribers, and adds those that come with the passing of time. */
@Injectable()
export class OutboxLoop implements OnApplicationBootstrap {
  constructor(
    private readonly outbox: Outbox,
    private readonly warnings: ExpiryWarnings,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('drain-outbox', DRAIN_EVERY_MS, () => this.outbox.drain());
    this.lifecycle.repeat('warn-of-expiry', WARN_EVERY_MS, () => this.warnings.giveDue());
  }
}
