import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import { newId } from '#data';
import { Database, mapPage, type Page, type PageRequest, readPage } from '#database';
import { NotFound } from '#errors';
import {
  CALLBACKS,
  type DeliveryStatus,
  presentDelivery,
  STATES_BY_STATUS,
  type WebhookDelivery,
} from './delivery.js';
import { TEST_EVENT } from './webhook.js';
import { Webhooks } from './webhooks.js';

export interface DeliveryFilter extends PageRequest {
  status?: DeliveryStatus;
  subjectId?: string;
}

/** What a client can do with deliveries. Those with no webhook's id are the callbacks. */
@Injectable()
export class Deliveries {
  constructor(
    private readonly database: Database,
    private readonly webhooks: Webhooks,
    private readonly audit: AuditLog,
  ) {}

  async sendTest(caller: Caller, webhookId: string): Promise<WebhookDelivery> {
    const channel = await this.channelOf(caller, webhookId);
    const now = new Date();
    const row = await this.database.transaction(async (tx) => {
      await this.audit.record(tx, caller, { action: 'webhook.tested', targetId: webhookId });
      return tx.delivery.create({
        data: {
          id: newId('dlv'),
          organizationId: caller.organization.id,
          workspaceId: caller.workspace.id,
          channel,
          receiver: channel,
          eventId: newId('evt'),
          type: TEST_EVENT,
          subjectId: webhookId,
          requested: true,
          dueAt: now,
          createdAt: now,
        },
      });
    });
    return presentDelivery(caller, row);
  }

  async list(
    caller: Caller,
    webhookId: string | null,
    { status, subjectId, ...request }: DeliveryFilter,
  ): Promise<Page<WebhookDelivery>> {
    const channel = await this.channelOf(caller, webhookId);
    const state = status && { in: STATES_BY_STATUS[status] };
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.delivery.findMany({
        where: { ...where, workspaceId: caller.workspace.id, channel, subjectId, state },
        ...order,
      }),
    );
    return mapPage(page, (row) => presentDelivery(caller, row));
  }

  /** Has it attempted now, or after the attempt that is open. An ended one starts its schedule anew. */
  async retry(caller: Caller, webhookId: string | null, id: string): Promise<WebhookDelivery> {
    const channel = await this.channelOf(caller, webhookId);
    const where = { id, workspaceId: caller.workspace.id, channel };
    await this.audit.recording(caller, [{ action: 'delivery.retried', targetId: id }]).query(
      `UPDATE deliveries
       SET requested = true,
           state = CASE WHEN state IN ('granted', 'open') THEN state ELSE 'ready' END,
           due_at = CASE WHEN state = 'waiting' THEN queue_now() ELSE due_at END
       WHERE id = $1 AND (workspace_id = $2 AND channel = $3) IS TRUE
         AND NOT (requested AND state <> ALL ('{waiting,delivered,failed}'))
       RETURNING id`,
      [id, where.workspaceId, channel],
    );
    const row = await this.database.prisma.delivery.findUnique({ where });
    if (!row) throw new NotFound('delivery');
    return presentDelivery(caller, row);
  }

  private async channelOf(caller: Caller, webhookId: string | null): Promise<string> {
    return webhookId === null ? CALLBACKS : (await this.webhooks.get(caller, webhookId)).id;
  }
}
