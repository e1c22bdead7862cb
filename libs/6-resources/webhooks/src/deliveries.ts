import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import { newId } from '#data';
import { Database, mapPage, type Page, type PageRequest, readPage } from '#database';
import { NotFound } from '#errors';
import {
  CALLBACKS,
  DELIVERY_COLUMNS,
  DELIVERY_STATUSES,
  type DeliveryRow,
  type DeliveryStatus,
  presentDelivery,
  type WebhookDelivery,
} from './delivery.js';
import { TEST_EVENT } from './webhook.js';
import { Webhooks } from './webhooks.js';

export interface DeliveryFilter extends PageRequest {
  status?: DeliveryStatus;
  subjectId?: string;
}

/** What a client can do with deliveries. A `webhookId` of null means those of callbacks. */
@Injectable()
export class Deliveries {
  constructor(
    private readonly database: Database,
    private readonly webhooks: Webhooks,
    private readonly audit: AuditLog,
  ) {}

  async sendTest(caller: Caller, webhookId: string): Promise<WebhookDelivery> {
    const channel = await this.channelOf(caller, webhookId);
    const [row] = await this.audit
      .recording(caller, [], [{ action: 'webhook.tested', targetId: webhookId }])
      .query<DeliveryRow>(
        `INSERT INTO deliveries AS d (id, organization_id, workspace_id, channel, event_id, type,
           subject_id, requested, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $4, true, now())
         RETURNING ${DELIVERY_COLUMNS}, schedule_delivery(d, queue_now())`,
        [
          newId('dlv'),
          caller.organization.id,
          caller.workspace.id,
          channel,
          newId('evt'),
          TEST_EVENT,
        ],
      );
    return presentDelivery(caller, row!);
  }

  async list(
    caller: Caller,
    webhookId: string | null,
    { status, subjectId, ...request }: DeliveryFilter,
  ): Promise<Page<WebhookDelivery>> {
    const channel = await this.channelOf(caller, webhookId);
    const page = await readPage(request, ({ after, order }) =>
      this.database.query<DeliveryRow>(
        `SELECT ${DELIVERY_COLUMNS} FROM list_deliveries($1, $2, $3, $4, $5, $6, $7)
         ORDER BY created_at DESC, id DESC LIMIT $7`,
        [
          caller.workspace.id,
          channel,
          status ? [status] : DELIVERY_STATUSES,
          subjectId,
          after?.createdAt ?? 'infinity',
          after?.id ?? '',
          order.take,
        ],
      ),
    );
    return mapPage(page, (row) => presentDelivery(caller, row));
  }

  /**
   * Asks for an attempt now, or right after the one that is open. A delivery that had ended starts
   * its retry schedule again.
   */
  async retry(caller: Caller, webhookId: string | null, id: string): Promise<WebhookDelivery> {
    const channel = await this.channelOf(caller, webhookId);
    const values = [id, caller.workspace.id, channel];
    // IS TRUE keeps the planner on the primary key.
    const where = 'id = $1 AND (workspace_id = $2 AND channel = $3) IS TRUE';
    await this.audit.recording(caller, [{ action: 'delivery.retried', targetId: id }]).query(
      `UPDATE deliveries d SET requested = true, status = 'pending', ended_at = NULL
       WHERE ${where} AND NOT (requested AND status = 'pending')
       RETURNING id, schedule_delivery(d, queue_now())`,
      values,
    );
    const [row] = await this.database.query<DeliveryRow>(
      `SELECT ${DELIVERY_COLUMNS} FROM deliveries WHERE ${where}`,
      values,
    );
    if (!row) throw new NotFound('delivery');
    return presentDelivery(caller, row);
  }

  private async channelOf(caller: Caller, webhookId: string | null): Promise<string> {
    return webhookId === null ? CALLBACKS : (await this.webhooks.get(caller, webhookId)).id;
  }
}
