import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { LooseObjects } from '#documents';
import { IdempotencyRecords } from '#idempotency';
import { Lifecycle } from '#lifecycle';
import { KeptOptions } from '#signatures';
import { WebhookErasure } from '#webhooks';

const EVERY_MS = 2000;

/** Deletes what has outlived its use. */
@Injectable()
export class PurgeLoop implements OnApplicationBootstrap {
  constructor(
    private readonly idempotency: IdempotencyRecords,
    private readonly webhooks: WebhookErasure,
    private readonly objects: LooseObjects,
    private readonly options: KeptOptions,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('purge-idempotency-records', EVERY_MS, () => this.idempotency.purge());
    this.lifecycle.repeat('purge-events-and-deliveries', EVERY_MS, () => this.webhooks.purge());
    this.lifecycle.repeat('wipe-old-options', EVERY_MS, () => this.options.wipeOld());
    this.lifecycle.repeat('sweep-objects', EVERY_MS, () => this.objects.sweep(EVERY_MS));
  }
}
