import { Injectable } from '@nestjs/common';
import { Batcher, Database, inOrderOf, type Priority } from '#database';
import { BlobParameters } from '#documents';
import { OutcomeUnknown, SignerBusy, WorkerLost } from '../signature-errors.js';
import { ASSIGNMENT_COLUMNS, type Claim, type Hold, type Outcome, outcomeEntry } from './claim.js';

export const LEASE_SECONDS = 10;

const RECOVERY_ERRORS = {
  outcomeUnknown: new OutcomeUnknown().report,
  workerLost: new WorkerLost().report,
  codeNotUsed: new SignerBusy().report,
};

export interface Granted {
  id: string;
  lane: Priority;
}

/** `wait` means ask again: the next slot to be freed is kept for the asker. */
export type Reservation = 'reserved' | 'wait' | 'busy' | 'down';

/** The steps of a slot's life, each one statement. docs/integrator/queue.md draws them. */
@Injectable()
export class Slots {
  private readonly finishes = new Batcher((outcomes: [string, Outcome][], signer) =>
    this.finishAll(signer, outcomes),
  );

  constructor(private readonly database: Database) {}

  grant(signer: string): Promise<Granted[]> {
    return this.database.query('SELECT * FROM grant_slots($1)', [signer]);
  }

  async reserve({ signer, token }: Hold, organizationId: string): Promise<Reservation> {
    const [row] = await this.database.query<{ answer: Reservation }>(
      'SELECT reserve_slot($1, $2, $3) AS answer',
      [signer, organizationId, token],
    );
    return row!.answer;
  }

  /** Answers those that were still to be taken, in the order given. */
  async take(signer: string, ids: string[]): Promise<Claim[]> {
    const claims = await this.database.query<Claim>(
      `SELECT ${ASSIGNMENT_COLUMNS}, signer, token, credential_id AS "credentialId",
         document_sha256 AS "documentSha256", image_blob_id AS "imageBlobId",
         lane_id IS NULL AS "hasCode", priority,
         greatest(0, extract(epoch FROM queue_now() - created_at))::float AS "waitedSeconds"
       FROM (SELECT token, (signature).* FROM take_slots($1, $2, $3)) s`,
      [signer, ids, LEASE_SECONDS],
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
      [tokens, LEASE_SECONDS],
    );
  }

  /** From here on, a lapsed lease ends the signature. False if the slot has moved on. */
  async markSent({ signer, token }: Hold): Promise<boolean> {
    const marked = await this.database.query(
      `UPDATE slots SET state = 'sent', deadline = queue_now() + make_interval(secs => $3)
       WHERE signer = $1 AND token = $2 RETURNING number`,
      [signer, token, LEASE_SECONDS],
    );
    return marked.length > 0;
  }

  /** False if the slot had moved on, so that the outcome counts for nothing. */
  finish({ signer, token }: Hold, outcome: Outcome): Promise<boolean> {
    const bytes = 'result' in outcome ? outcome.result.blob.ciphertext?.length : 0;
    return this.finishes.add([token, outcome], { partition: signer, bytes });
  }

  /** Puts the signature back in its place. True if it had none, and has ended instead. */
  async giveBack({ signer, token }: Hold): Promise<boolean> {
    const [row] = await this.database.query<{ ended: boolean }>(
      'SELECT give_back($1, $2, $3) IS NOT NULL AS ended',
      [signer, token, RECOVERY_ERRORS.codeNotUsed],
    );
    return row!.ended;
  }

  /** Narrows the lane. True if that held too many slots, and the signature waits again. */
  async makeWay({ signer, token }: Hold): Promise<boolean> {
    const [row] = await this.database.query<{ left: boolean }>('SELECT make_way($1, $2) AS left', [
      signer,
      token,
    ]);
    return row!.left;
  }

  async now(): Promise<Date> {
    const [row] = await this.database.query<{ now: Date }>('SELECT queue_now() AS now');
    return row!.now;
  }

  /** Answers the signatures that it ended, and those whose job must be added again. */
  recover(signer: string, reapUntil: Date | null): Promise<(Granted & { ended: boolean })[]> {
    return this.database.query('SELECT * FROM recover_slots($1, $2, $3)', [
      signer,
      reapUntil,
      RECOVERY_ERRORS,
    ]);
  }

  private async finishAll(
    signer: string,
    outcomes: [token: string, Outcome][],
  ): Promise<boolean[]> {
    const blobs = new BlobParameters();
    const entries = outcomes.map(([token, outcome]) => [token, outcomeEntry(outcome, blobs)]);
    const [row] = await this.database.query<{ tokens: string[] }>(
      `SELECT finish($1, $2, ${blobs.arrayAfter(2)}) AS tokens`,
      [signer, Object.fromEntries(entries), ...blobs.ciphertexts],
    );
    return outcomes.map(([token]) => row!.tokens.includes(token));
  }
}
