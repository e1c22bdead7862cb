import { Injectable } from '@nestjs/common';
import { Batcher, Database, inOrderOf, type Priority } from '#database';
import { BlobParameters, giveUpIfSwept } from '#documents';
import { OutcomeUnknown, SignerBusy, WorkerLost } from '../signature-errors.js';
import { ASSIGNMENT_COLUMNS, type Claim, type Hold, type Outcome, outcomeEntry } from './claim.js';
import * as policy from './queue-policy.js';

const RECOVERY_ERRORS = {
  outcomeUnknown: new OutcomeUnknown().report,
  workerLost: new WorkerLost().report,
  codeNotUsed: new SignerBusy().report,
};

export interface Granted {
  id: string;
  lane: Priority;
}

/** After `wait`, ask again: the next free slot is kept for the caller. */
export type Reservation = 'reserved' | 'wait' | 'busy' | 'down';

/** The steps in a slot's life, each a single statement. */
@Injectable()
export class Slots {
  private readonly finishes = new Batcher((outcomes: [string, Outcome][], signer) =>
    this.finishAll(signer, outcomes),
  );

  constructor(private readonly database: Database) {}

  /** @param answered The tokens of slots whose remote call has ended. */
  grant(signer: string, answered: string[] = []): Promise<Granted[]> {
    return this.database.query('SELECT * FROM grant_slots($1, $2, $3, $4, $5, $6, $7)', [
      signer,
      policy.GRANT_SECONDS,
      policy.WORKER_SILENCE_SECONDS,
      policy.BULK_START_EVERY,
      policy.BULK_PATIENCE_SECONDS,
      policy.COSTLY_SHARE,
      answered,
    ]);
  }

  async reserve({ signer, token }: Hold, organizationId: string): Promise<Reservation> {
    const [row] = await this.database.query<{ answer: Reservation }>(
      'SELECT reserve_slot($1, $2, $3, $4, $5, $6, $7, $8) AS answer',
      [
        signer,
        organizationId,
        token,
        policy.CODE_WAIT_SECONDS,
        policy.KEEP_CODE_WAIT_SECONDS,
        policy.RESERVATION_SECONDS,
        policy.WORKER_SILENCE_SECONDS,
        policy.COSTLY_SHARE,
      ],
    );
    return row!.answer;
  }

  /**
   * Leases the granted slots. Returns the signatures not yet taken by a worker, in the order given.
   */
  async take(signer: string, ids: string[]): Promise<Claim[]> {
    const claims = await this.database.query<Claim>(
      `SELECT ${ASSIGNMENT_COLUMNS}, signer, token,
         document_sha256 AS "documentSha256", document_digest AS "documentDigest",
         lane_id IS NULL AS "hasCode", costly AS "isCostly", priority,
         greatest(0, extract(epoch FROM queue_now() - created_at))::float AS "waitedSeconds"
       FROM (SELECT token, costly, (signature).* FROM take_slots($1, $2, $3)) s`,
      [signer, ids, policy.LEASE_SECONDS],
    );
    return inOrderOf(ids, claims).filter((claim) => claim !== undefined);
  }

  async renew(tokens: string[]): Promise<void> {
    await this.database.control.query(
      `UPDATE slots SET deadline = queue_now() + make_interval(secs => $2)
       FROM commit_without_waiting()
       WHERE (signer, number) IN (
         SELECT signer, number FROM slots WHERE token = ANY ($1) FOR NO KEY UPDATE SKIP LOCKED
       )`,
      [tokens, policy.LEASE_SECONDS],
    );
  }

  /**
   * After this, an expired lease ends the signature. Returns false if the slot has been taken away.
   */
  async markSent({ signer, token }: Hold): Promise<boolean> {
    const marked = await this.database.query(
      `UPDATE slots SET state = 'sent', deadline = queue_now() + make_interval(secs => $3)
       WHERE signer = $1 AND token = $2 RETURNING number`,
      [signer, token, policy.LEASE_SECONDS],
    );
    return marked.length > 0;
  }

  /** Returns false, and discards the outcome, if the slot has been taken away. */
  finish({ signer, token }: Hold, outcome: Outcome): Promise<boolean> {
    const bytes = 'result' in outcome ? outcome.result.blob.ciphertext?.length : 0;
    return this.finishes.add([token, outcome], { partition: signer, bytes });
  }

  /**
   * Returns the signature to the backlog. True if it had no position there, and has ended instead.
   */
  async giveBack({ signer, token }: Hold): Promise<boolean> {
    const [row] = await this.database.query<{ ended: boolean }>(
      'SELECT give_back($1, $2, $3) IS NOT NULL AS ended',
      [signer, token, RECOVERY_ERRORS.codeNotUsed],
    );
    return row!.ended;
  }

  /** Makes the slot costly. True if there is no room for that: see `make_way`. */
  async makeWay({ signer, token }: Hold): Promise<boolean> {
    const [row] = await this.database.query<{ left: boolean }>(
      'SELECT make_way($1, $2, $3) AS left',
      [signer, token, policy.COSTLY_SHARE],
    );
    return row!.left;
  }

  /** The slot's document is done with its thread, which leaves room for another. */
  async leaveThread({ signer, token }: Hold): Promise<void> {
    await this.database.query(
      'UPDATE slots SET costly_for = NULL FROM commit_without_waiting() WHERE signer = $1 AND token = $2',
      [signer, token],
    );
  }

  async now(): Promise<Date> {
    const [row] = await this.database.query<{ now: Date }>('SELECT queue_now() AS now');
    return row!.now;
  }

  /** Returns the signatures that it ended, and those whose job must be added again. */
  recover(signer: string, reapUntil: Date | null): Promise<(Granted & { ended: boolean })[]> {
    return this.database.query('SELECT * FROM recover_slots($1, $2, $3, $4, $5, $6)', [
      signer,
      reapUntil,
      RECOVERY_ERRORS,
      policy.GRANT_SECONDS,
      policy.WORKER_SILENCE_SECONDS,
      policy.MAX_LAPSES,
    ]);
  }

  private async finishAll(
    signer: string,
    outcomes: [token: string, Outcome][],
  ): Promise<boolean[]> {
    const blobs = new BlobParameters();
    const entries = outcomes.map(([token, outcome]) => [token, outcomeEntry(outcome, blobs)]);
    const [row] = await this.database
      .query<{ tokens: string[] }>(`SELECT finish($1, $2, ${blobs.arrayAfter(2)}) AS tokens`, [
        signer,
        Object.fromEntries(entries),
        ...blobs.ciphertexts,
      ])
      .catch(giveUpIfSwept);
    return outcomes.map(([token]) => row!.tokens.includes(token));
  }
}
