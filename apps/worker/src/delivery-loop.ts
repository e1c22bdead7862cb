import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ExpiryWarnings } from '#credentials';
import { Lifecycle } from '#lifecycle';
import { Dispatcher } from '#webhooks';

const DISPATCH_EVERY_MS = 250;
const WARN_EVERY_MS = 2000;

/** Gets events under way, and deliveries that are due again. */
@Injectable()
export class DeliveryLoop implements OnApplicationBootstrap {
  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly warnings: ExpiryWarnings,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('dispatch-deliveries', DISPATCH_EVERY_MS, () => this.dispatcher.tick());
    this.lifecycle.repeat('warn-of-expiry', WARN_EVERY_MS, () => this.warnings.giveDue());
  }
}
