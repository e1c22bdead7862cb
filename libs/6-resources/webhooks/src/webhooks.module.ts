import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { EventsModule } from '#events';
import { LeasesModule } from '#leases';
import { Deliveries } from './deliveries.js';
import { LagMetrics } from './lag-metrics.js';
import { DeliveryAttempts } from './send/delivery-attempts.js';
import { DeliveryTelemetry } from './send/delivery-telemetry.js';
import { Dispatcher } from './send/dispatcher.js';
import { Messages } from './send/messages.js';
import { OpenDeliveries } from './send/open-deliveries.js';
import { WebhookHealth } from './send/webhook-health.js';
import { WebhookErasure } from './webhook-erasure.js';
import { Webhooks } from './webhooks.js';

const exported = [Deliveries, Dispatcher, WebhookErasure, Webhooks];

@Module({
  imports: [AccountsModule, EventsModule, LeasesModule],
  providers: [
    ...exported,
    DeliveryAttempts,
    DeliveryTelemetry,
    LagMetrics,
    Messages,
    OpenDeliveries,
    WebhookHealth,
  ],
  exports: exported,
})
export class WebhooksModule {}
