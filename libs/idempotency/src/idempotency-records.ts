import { Injectable } from '@nestjs/common';
import { Database, type Deadline, type Sql } from '#platform';

const KEEP_SECONDS = 24 * 3600;
const PURGE_STEP = 5000;
const FORGET = 'DELETE FROM idempotency_records WHERE id = $1 AND resource_id = $2';

export interface IdempotencyRecord {
  fingerprint: string;
  resourceId: string;
  memo: unknown;
  isOpen: boolean;
}

/** A key's use, to be committed together with what the call creates. */
export class KeyClaim {
  constructor(
    readonly id: string,
    readonly fingerprint: string,
    private readonly openUntil: Deadline,
  ) {}

  /** As `claim_idempotency_key` takes it. */
  toJSON(): Record<string, string | number> {
    const { id, fingerprint, openUntil } = this;
    return { id, fingerprint, openSeconds: openUntil.leftMs / 1000, keepSeconds: KEEP_SECONDS };
  }

  async save(tx: Sql, resourceId: string): Promise<void> {
    await tx.query('SELECT claim_idempotency_key($1, $2)', [JSON.stringify(this), resourceId]);
  }

  /** As `save`, after `Idempotency.holding`. */
  async saveHeld(tx: Sql, resourceId: string): Promise<void> {
    await tx.query(FORGET, [this.id, resourceId]);
    await this.save(tx, resourceId);
  }
}

@Injectable()
export class IdempotencyRecords {
  constructor(private readonly database: Database) {}

  async find(id: string): Promise<IdempotencyRecord | undefined> {
    const [record] = await this.database.query<IdempotencyRecord>(
      `SELECT fingerprint, resource_id AS "resourceId", memo,
         memo IS NULL AND open_until > queue_now() AS "isOpen"
       FROM idempotency_records WHERE id = $1 AND expires_at > queue_now()`,
      [id],
    );
    return record;
  }

  /** A record that ends with its call, so that the key is unused again if the process dies. */
  async hold(claim: KeyClaim, resourceId: string): Promise<void> {
    const terms = claim.toJSON();
    await this.database.query(
      'SELECT claim_idempotency_key($1, $2) FROM commit_without_waiting()',
      [JSON.stringify({ ...terms, keepSeconds: terms.openSeconds }), resourceId],
    );
  }

  /** If a crash loses this, the call looks like one whose process died, which is answered too. */
  async close(id: string, memo: object): Promise<void> {
    await this.database.query(
      `UPDATE idempotency_records SET memo = $2 FROM commit_without_waiting()
       WHERE id = $1 AND memo IS NULL`,
      [id, memo],
    );
  }

  async forget(id: string, resourceId: string): Promise<void> {
    await this.database.query(FORGET, [id, resourceId]);
  }

  /** Deletes records past their 24 hours, in one bounded step. */
  async purge(): Promise<void> {
    await this.database.query(
      `DELETE FROM idempotency_records WHERE id = ANY (ARRAY(
         SELECT id FROM idempotency_records WHERE expires_at <= now()
         ORDER BY expires_at LIMIT $1 FOR UPDATE SKIP LOCKED
       ))`,
      [PURGE_STEP],
    );
  }
}
