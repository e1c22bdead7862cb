import { Injectable } from '@nestjs/common';
import { Database } from '#database';

const STEP = 5000;
const KEEP_DRAINED_EVENTS = '1 hour';
const KEEP_ENDED_DELIVERIES = '30 days';

/** Deletes from this library's tables, in bounded steps. */
@Injectable()
export class WebhookErasure {
  constructor(private readonly database: Database) {}

  /** True once nothing is left. Its events hold ids alone, and go as all others do. */
  async ofWorkspace(workspaceId: string): Promise<boolean> {
    const { webhook, delivery } = this.database.prisma;
    await webhook.deleteMany({ where: { workspaceId } });
    const { count } = await delivery.deleteMany({ where: { workspaceId }, limit: STEP });
    return count < STEP;
  }

  async purge(): Promise<void> {
    await this.database.query(
      `WITH old_events AS (
         DELETE FROM events WHERE id = ANY (ARRAY(
           SELECT id FROM events WHERE drained_at < (SELECT queue_now() - $1::interval)
           LIMIT $3 FOR UPDATE SKIP LOCKED
         ))
       )
       DELETE FROM deliveries WHERE id = ANY (ARRAY(
         SELECT id FROM deliveries
         WHERE state IN ('delivered', 'failed') AND due_at < (SELECT queue_now() - $2::interval)
         LIMIT $3 FOR UPDATE SKIP LOCKED
       ))`,
      [KEEP_DRAINED_EVENTS, KEEP_ENDED_DELIVERIES, STEP],
    );
  }
}
