import { Controller, Get, Param, Post, Query } from '@nestjs/common';
import type { Caller } from '#accounts';
import type { Page } from '#database';
import { Deliveries, type WebhookDelivery } from '#webhooks';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { DeliveryQuery } from './webhook.inputs.js';
import { DeliveryPageSchema, DeliverySchema } from './webhook.schemas.js';

const LIST = { access: 'key', class: 'read', answers: { 200: DeliveryPageSchema } } as const;
const RETRY = { access: 'key', class: 'write', answers: { 202: DeliverySchema } } as const;

@Controller('v1')
export class DeliveriesController {
  constructor(private readonly deliveries: Deliveries) {}

  @Post('webhooks/:id/test')
  @Endpoint('Send a test event', {
    description: 'Of type `webhook.test`, and even to a disabled webhook.',
    access: 'key',
    class: 'webhook-test',
    answers: { 202: DeliverySchema },
  })
  test(@TheCaller() caller: Caller, @Param('id') id: string): Promise<WebhookDelivery> {
    return this.deliveries.sendTest(caller, id);
  }

  @Get('webhooks/:id/deliveries')
  @Endpoint("List a webhook's deliveries", LIST)
  list(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Query() filter: DeliveryQuery,
  ): Promise<Page<WebhookDelivery>> {
    return this.deliveries.list(caller, id, filter);
  }

  @Post('webhooks/:id/deliveries/:deliveryId/retry')
  @Endpoint('Attempt a delivery again, now', RETRY)
  retry(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Param('deliveryId') deliveryId: string,
  ): Promise<WebhookDelivery> {
    return this.deliveries.retry(caller, id, deliveryId);
  }

  @Get('callback-deliveries')
  @Endpoint('List the deliveries of callbacks', LIST)
  listCallbacks(
    @TheCaller() caller: Caller,
    @Query() filter: DeliveryQuery,
  ): Promise<Page<WebhookDelivery>> {
    return this.deliveries.list(caller, null, filter);
  }

  @Post('callback-deliveries/:id/retry')
  @Endpoint("Attempt a callback's delivery again, now", RETRY)
  retryCallback(@TheCaller() caller: Caller, @Param('id') id: string): Promise<WebhookDelivery> {
    return this.deliveries.retry(caller, null, id);
  }
}
