import { Injectable } from '@nestjs/common';
import { Database, OwnsTables, type TableOwner } from '#database';

const STEP = 5000;
const KEEP_DRAINED_EVENTS = '1 hour';
const KEEP_ENDED_DELIVERIES = '30 days';

@Injectable()
@OwnsTables({
  webhooks: { erasedWith: 'workspace' },
  deliveries: { erasedWith: 'workspace' },
  events: { erasedWith: 'workspace', eraser: 'delete_events' },
  callbacks: { goesWith: 'events' },
})
export class WebhookErasure implements TableOwner {
  readonly purges = { 'purge-events-and-deliveries': () => this.purge() };

  constructor(private readonly database: Database) {}

  private async purge(): Promise<void> {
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
