import { Injectable } from '@nestjs/common';
import { Database, type Rows } from '#database';
import type { WorkLease } from '#leases';
import type { Attempt, WebhookDelivery } from '../delivery.js';
import type { Failures } from './retry-schedule.js';

const KEPT_ATTEMPTS = 50;

export interface OpenDelivery
  extends
    Pick<WebhookDelivery, 'id' | 'eventId' | 'type' | 'subjectId' | 'createdAt'>,
    Pick<Rows.Delivery, 'workspaceId' | 'channel' | 'failures' | 'firstFailedAt'> {
  token: string;
  requested: boolean;
  /** By the database's clock. */
  takenAt: Date;
  /** Null if its webhook was deleted. */
  url: string | null;
  /** Null for a callback. */
  encryptedSecrets: Buffer | null;
  isDisabled: boolean;
}

export interface Outcome {
  attempt: Attempt;
  endedAt: Date;
  retry?: Failures & { at: Date };
}

/**
 * The statements around one attempt. They do not wait for the disk: if a crash of Postgres loses
 * one, the delivery is only sent again.
 */
@Injectable()
export class OpenDeliveries {
  constructor(private readonly database: Database) {}

  /** Reads a leased delivery, and clears its request for an attempt. Nothing if the lease is lost. */
  async take({ id, token }: WorkLease): Promise<OpenDelivery | undefined> {
    const [taken] = await this.database.query<OpenDelivery>(
      `UPDATE deliveries d SET requested = false
       FROM commit_without_waiting(),
         (SELECT * FROM deliveries WHERE id = $1 FOR NO KEY UPDATE) was
         LEFT JOIN webhooks h ON h.id = was.channel
       WHERE d.id = $1 AND holds_work('delivery', $1, $2)
       RETURNING d.id, d.workspace_id AS "workspaceId", d.channel, d.event_id AS "eventId", d.type,
         d.subject_id AS "subjectId", d.created_at AS "createdAt", $2 AS token, d.failures,
         d.first_failed_at AS "firstFailedAt", was.requested, queue_now() AS "takenAt",
         coalesce(d.callback_url, h.url) AS url, h.encrypted_secrets AS "encryptedSecrets",
         h.disabled_reason IS NOT NULL AS "isDisabled"`,
      [id, token],
    );
    return taken;
  }

  /** Changes nothing if the lease is lost. */
  async settle({ id, token }: OpenDelivery, { attempt, endedAt, retry }: Outcome): Promise<void> {
    await this.database.query('SELECT settle_delivery($1, $2, $3, $4, $5, $6, $7, $8)', [
      id,
      token,
      attempt,
      KEPT_ATTEMPTS,
      endedAt,
      retry?.at,
      retry?.failures ?? 0,
      retry?.firstFailedAt,
    ]);
  }

  async drop({ id }: OpenDelivery): Promise<void> {
    await this.database.query('DELETE FROM deliveries WHERE id = $1', [id]);
  }
}
