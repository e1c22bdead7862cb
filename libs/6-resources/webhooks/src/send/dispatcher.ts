import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Outbox } from '#events';
import { LeasedWork, type WorkRunner } from '#leases';
import { DeliveryAttempts } from './delivery-attempts.js';
import { DELIVERY_POLICY } from './delivery-policy.js';
import type { Subjects } from './messages.js';

/** Subscribes webhooks to the outbox, and runs the resulting deliveries as leased work. */
@Injectable()
export class Dispatcher implements OnModuleInit {
  private readonly runner: WorkRunner;

  constructor(
    private readonly outbox: Outbox,
    private readonly attempts: DeliveryAttempts,
    work: LeasedWork,
  ) {
    this.runner = work.runner(DELIVERY_POLICY);
  }

  onModuleInit(): void {
    this.outbox.subscribe({
      databaseFunction: 'add_deliveries',
      onDrained: () => this.runner.wake(),
    });
  }

  start(subjects: Subjects): void {
    this.runner.start((lease) => this.attempts.make(lease, subjects));
  }
}
