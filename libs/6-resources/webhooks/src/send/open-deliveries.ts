import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, type Rows } from '#database';
import type { Attempt, WebhookDelivery } from '../delivery.js';
import type { Failures } from './retry-schedule.js';

/** The 10 seconds of a call, and time to prepare and record it. */
const LEASE = '15 seconds';
const KEPT_ATTEMPTS = 50;

export interface OpenDelivery
  extends
    Pick<WebhookDelivery, 'id' | 'eventId' | 'type' | 'subjectId' | 'createdAt'>,
    Pick<Rows.Delivery, 'workspaceId' | 'channel' | 'token' | 'failures' | 'firstFailedAt'> {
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

/** A worker's hold on a delivery. What a crash of Postgres loses of it is only sent again. */
@Injectable()
export class OpenDeliveries {
  constructor(private readonly database: Database) {}

  /** A job that comes twice finds nothing to take. */
  async take(id: string): Promise<OpenDelivery | undefined> {
    const [taken] = await this.database.query<OpenDelivery>(
      `UPDATE deliveries d
       SET state = 'open', token = $2, requested = false, due_at = queue_now() + $3::interval
       FROM commit_without_waiting(),
         (SELECT * FROM deliveries WHERE id = $1 FOR NO KEY UPDATE) was
         LEFT JOIN webhooks h ON h.id = was.channel
       WHERE d.id = $1 AND was.state::text = 'granted'
       RETURNING d.id, d.workspace_id AS "workspaceId", d.channel, d.event_id AS "eventId", d.type,
         d.subject_id AS "subjectId", d.created_at AS "createdAt", d.token, d.failures,
         d.first_failed_at AS "firstFailedAt", was.requested, queue_now() AS "takenAt",
         coalesce(d.callback_url, h.url) AS url, h.encrypted_secrets AS "encryptedSecrets",
         h.disabled_reason IS NOT NULL AS "isDisabled"`,
      [id, randomUUID(), LEASE],
    );
    return taken;
  }

  /** Changes nothing if the lease has lapsed. */
  async settle({ id, token }: OpenDelivery, { attempt, endedAt, retry }: Outcome): Promise<void> {
    await this.database.query(
      `UPDATE deliveries
       SET state = CASE WHEN requested THEN 'ready' ELSE $3::delivery_state END,
           due_at = CASE WHEN requested THEN queue_now() ELSE $4 END,
           token = NULL, failures = $5, first_failed_at = $6,
           attempts = CASE WHEN jsonb_array_length(attempts) < $7 THEN attempts
                           ELSE attempts - 0 END || $8::jsonb
       FROM commit_without_waiting() WHERE id = $1 AND token = $2`,
      [
        id,
        token,
        retry ? 'waiting' : attempt.error ? 'failed' : 'delivered',
        retry?.at ?? endedAt,
        retry?.failures ?? 0,
        retry?.firstFailedAt,
        KEPT_ATTEMPTS,
        JSON.stringify([attempt]),
      ],
    );
  }

  async drop({ id }: OpenDelivery): Promise<void> {
    await this.database.query('DELETE FROM deliveries WHERE id = $1', [id]);
  }
}
