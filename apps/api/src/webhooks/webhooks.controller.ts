import { Body, Controller, Delete, Get, Param, Patch, Post, Put, Query } from '@nestjs/common';
import type { Caller } from '#accounts';
import { type Page, type Precondition } from '#database';
import { MAX_WEBHOOKS, type Webhook, Webhooks, type WebhookWithSecret } from '#webhooks';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PageQuery } from '../input/page.query.js';
import { NewWebhook, WebhookChanges, WholeWebhook } from './webhook.inputs.js';
import { WebhookPageSchema, WebhookSchema, WebhookWithSecretSchema } from './webhook.schemas.js';

const access = 'key';
const answers = { 200: WebhookSchema };

@Controller('v1/webhooks')
export class WebhooksController {
  constructor(private readonly webhooks: Webhooks) {}

  @Post()
  @Endpoint('Create a webhook', {
    description: `A workspace has at most ${MAX_WEBHOOKS}.`,
    access,
    class: 'webhook',
    answers: { 201: WebhookWithSecretSchema },
  })
  create(@TheCaller() caller: Caller, @Body() webhook: NewWebhook): Promise<WebhookWithSecret> {
    return this.webhooks.create(caller, webhook);
  }

  @Get()
  @Endpoint('List webhooks', { access, class: 'read', answers: { 200: WebhookPageSchema } })
  list(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<Webhook>> {
    return this.webhooks.list(caller, page);
  }

  @Get(':id')
  @Endpoint('Get a webhook', { access, class: 'read', answers })
  get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<Webhook> {
    return this.webhooks.get(caller, id);
  }

  @Put(':id')
  @Endpoint('Replace a webhook', {
    description: 'What is left out returns to its default. The secret stays.',
    access,
    class: 'webhook',
    answers,
  })
  replace(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() webhook: WholeWebhook,
    @IfMatch() precondition: Precondition,
  ): Promise<Webhook> {
    return this.webhooks.replace(caller, id, webhook, precondition);
  }

  @Patch(':id')
  @Endpoint('Change a webhook', { access, class: 'webhook', answers })
  change(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: WebhookChanges,
    @IfMatch() precondition: Precondition,
  ): Promise<Webhook> {
    return this.webhooks.change(caller, id, changes, precondition);
  }

  @Post(':id/rotate-secret')
  @Endpoint("Rotate a webhook's secret", {
    description: 'The old secret also signs for 24 hours.',
    access,
    class: 'secret-rotate',
    answers: { 200: WebhookWithSecretSchema },
  })
  rotateSecret(@TheCaller() caller: Caller, @Param('id') id: string): Promise<WebhookWithSecret> {
    return this.webhooks.rotateSecret(caller, id);
  }

  @Delete(':id')
  @Endpoint('Delete a webhook', { access, class: 'webhook', answers: { 204: null } })
  remove(@TheCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.webhooks.remove(caller, id);
  }
}
