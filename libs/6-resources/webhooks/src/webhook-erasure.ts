import { Injectable } from '@nestjs/common';
import { Database, OwnsTables, type TableOwner } from '#database';

const STEP = 5000;
const KEEP_ENDED_DELIVERIES = '30 days';

@Injectable()
@OwnsTables({
  webhooks: { erasedWith: 'workspace' },
  deliveries: { erasedWith: 'workspace' },
  callbacks: { goesWith: 'events' },
})
export class WebhookErasure implements TableOwner {
  readonly purges = { 'purge-deliveries': () => this.purge() };

  constructor(private readonly database: Database) {}

  private async purge(): Promise<void> {
    await this.database.query(
      `DELETE FROM deliveries WHERE id = ANY (ARRAY(
         SELECT id FROM deliveries WHERE ended_at < (SELECT queue_now() - $1::interval)
         LIMIT $2 FOR UPDATE SKIP LOCKED
       ))`,
      [KEEP_ENDED_DELIVERIES, STEP],
    );
  }
}
