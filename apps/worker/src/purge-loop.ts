import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { IdempotencyRecords } from '#idempotency';
import { Lifecycle } from '#platform';

const EVERY_MS = 2000;

/** Deletes what has outlived its use. */
@Injectable()
export class PurgeLoop implements OnApplicationBootstrap {
  constructor(
    private readonly idempotency: IdempotencyRecords,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.repeat('purge-idempotency-records', EVERY_MS, () => this.idempotency.purge());
  }
}
