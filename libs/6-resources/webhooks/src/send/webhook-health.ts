import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Log } from '#log';
import type { DisabledReason } from '../webhook.js';
import type { OpenDelivery } from './open-deliveries.js';
import { GIVE_UP_AFTER_MS } from './retry-schedule.js';

/** Writes a webhook's row only when its health changes, and only if it still has the URL called. */
@Injectable()
export class WebhookHealth {
  constructor(
    private readonly database: Database,
    private readonly log: Log,
  ) {}

  async succeeded({ channel, url }: OpenDelivery): Promise<void> {
    await this.database.query(
      `UPDATE webhooks SET failing_since = NULL
       WHERE id = $1 AND url = $2 AND failing_since IS NOT NULL`,
      [channel, url],
    );
  }

  async failed({ channel, url }: OpenDelivery, at: Date, isGone: boolean): Promise<void> {
    const [changed] = await this.database.query<{ reason: DisabledReason | null }>(
      `UPDATE webhooks
       SET failing_since = coalesce(failing_since, $3),
           disabled_reason = CASE WHEN $4 THEN 'gone' WHEN failing_since <= $5 THEN 'failing' END
       WHERE id = $1 AND url = $2 AND disabled_reason IS NULL
         AND ($4 OR failing_since IS NULL OR failing_since <= $5)
       RETURNING disabled_reason AS reason`,
      [channel, url, at, isGone, new Date(at.getTime() - GIVE_UP_AFTER_MS)],
    );
    if (changed?.reason) this.log.info({ webhookId: channel, ...changed }, 'webhook disabled');
  }
}
