import { Injectable } from '@nestjs/common';
import { Batcher, Database, inOrderOf, type Sql } from '#database';
import type { Deadline } from '#lifecycle';

const KEEP_SECONDS = 24 * 3600;
const PURGE_STEP = 5000;
/** The subquery hides the list's length. Postgres would plan each short batch afresh. */
const IS_LISTED = 'id = ANY ((SELECT $1::text[])::text[])';

export interface IdempotencyRecord {
  id: string;
  fingerprint: string;
  resourceId: string;
  memo: unknown;
  isOpen: boolean;
}

/** A claim as `claim_idempotency_keys` reads it. */
export interface ClaimEntry {
  id: string;
  fingerprint: string;
  resourceId: string;
  openSeconds: number;
  keepSeconds: number;
}

/** A claim on an idempotency key, to be committed together with what the call creates. */
export class KeyClaim {
  constructor(
    readonly id: string,
    readonly fingerprint: string,
    private readonly openUntil: Deadline,
  ) {}

  entryFor(resourceId: string): ClaimEntry {
    const { id, fingerprint, openUntil } = this;
    const openSeconds = openUntil.leftMs / 1000;
    return { id, fingerprint, resourceId, openSeconds, keepSeconds: KEEP_SECONDS };
  }

  /** For a call without a hold. The record stays open until the response's memo closes it. */
  async save(tx: Sql, resourceId: string): Promise<void> {
    const entries = JSON.stringify([this.entryFor(resourceId)]);
    await tx.query('SELECT claim_idempotency_keys($1)', [entries]);
  }

  /** Turns the temporary hold of `Idempotency.holding` into a lasting, closed record. */
  async saveHeld(tx: Sql, resourceId: string): Promise<void> {
    await tx.query('SELECT keep_held_keys($1)', [JSON.stringify([this.entryFor(resourceId)])]);
  }
}

@Injectable()
export class IdempotencyRecords {
  private readonly finds = new Batcher((ids: string[]) => this.findAll(ids));
  private readonly holds = new Batcher((entries: ClaimEntry[]) => this.holdAll(entries), {
    inCallersShare: true,
  });
  private readonly closings = new Batcher((memos: [string, object][]) => this.closeAll(memos));

  constructor(private readonly database: Database) {}

  find(workspaceId: string, id: string): Promise<IdempotencyRecord | undefined> {
    return this.finds.add(id, { owner: workspaceId });
  }

  /**
   * A temporary record that expires with its call, so that the key is free again if the process
   * dies.
   */
  hold(workspaceId: string, claim: KeyClaim, resourceId: string): Promise<void> {
    const entry = claim.entryFor(resourceId);
    // A claim may wait for another of its key, and so must share no statement with other workspaces.
    return this.holds.add({ ...entry, keepSeconds: entry.openSeconds }, { partition: workspaceId });
  }

  /** If a crash loses this write, a replay is handled as if the first call's process had died. */
  close(workspaceId: string, id: string, memo: object): Promise<void> {
    return this.closings.add([id, memo], { owner: workspaceId });
  }

  async forget(id: string, resourceId: string): Promise<void> {
    await this.database.query(
      'DELETE FROM idempotency_records WHERE id = $1 AND resource_id = $2',
      [id, resourceId],
    );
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

  private async findAll(ids: string[]): Promise<(IdempotencyRecord | undefined)[]> {
    const records = await this.database.query<IdempotencyRecord>(
      `SELECT id, fingerprint, resource_id AS "resourceId", memo,
         memo IS NULL AND open_until > queue_now() AS "isOpen"
       FROM idempotency_records WHERE ${IS_LISTED} AND expires_at > queue_now()`,
      [ids],
    );
    return inOrderOf(ids, records);
  }

  private async holdAll(entries: ClaimEntry[]): Promise<void[]> {
    await this.database.query('SELECT claim_idempotency_keys($1) FROM commit_without_waiting()', [
      JSON.stringify(entries),
    ]);
    return [];
  }

  private closeAll(memos: [id: string, memo: object][]): Promise<undefined[]> {
    return this.database.query(
      `UPDATE idempotency_records SET memo = $2::jsonb -> id FROM commit_without_waiting()
       WHERE ${IS_LISTED} AND memo IS NULL`,
      [memos.map(([id]) => id), Object.fromEntries(memos)],
    );
  }
}
