import { Injectable } from '@nestjs/common';
import { Database } from '#database';

const WARNING_DAYS = [30, 7, 1];
const STEP = 500;

export function firstWarningAt(notAfter: Date): Date {
  return new Date(notAfter.getTime() - Math.max(...WARNING_DAYS) * 24 * 3600_000);
}

/** Puts `credential.expiring` in the outbox. */
@Injectable()
export class ExpiryWarnings {
  constructor(private readonly database: Database) {}

  /**
   * Handles one batch. A credential that has passed several thresholds at once gets one warning.
   */
  async giveDue(): Promise<void> {
    await this.database.query(
      `WITH warned AS (
         UPDATE credentials SET next_warning_at = (
           SELECT min(mark)
           FROM (SELECT not_after - days * interval '24 hours' FROM unnest($1::integer[]) days) m (mark)
           WHERE mark > queue_now()
         )
         WHERE id = ANY (ARRAY(
           SELECT id FROM credentials WHERE next_warning_at <= (SELECT queue_now())
           LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED
         ))
         RETURNING id, workspace_id, not_after
       )
       INSERT INTO events (workspace_id, type, subject_id)
       SELECT workspace_id, 'credential.expiring', id FROM warned WHERE not_after > queue_now()`,
      [WARNING_DAYS, STEP],
    );
  }
}
