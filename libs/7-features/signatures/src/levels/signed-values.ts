import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { BlobParameters } from '#documents';
import { Vault } from '#vault';
import {
  type Assignment,
  ASSIGNMENT_COLUMNS,
  type Claim,
  type Outcome,
  outcomeEntry,
} from '../schedule/claim.js';
import { LEASE_SECONDS } from '../schedule/queue-policy.js';
import { type Signed, signedFromJson, signedToJson } from './signed-state.js';

/** The right to raise a signed value. As with a slot, every step names the token. */
export interface SignedLease extends Assignment {
  token: string;
  failures: number;
  signed: Signed;
}

/** The steps of the state `signed`, each one statement. */
@Injectable()
export class SignedValues {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** Frees the slot, whose token becomes the lease. False if the slot had moved on. */
  async store({ id, signer, token }: Claim, signed: Signed): Promise<boolean> {
    const [row] = await this.database.query<{ stored: boolean }>(
      'SELECT store_signed($1, $2, $3, $4) AS stored',
      [signer, token, this.vault.encryptJson(signedToJson(signed), id), LEASE_SECONDS],
    );
    return row!.stored;
  }

  /** One that is due, of the first organization after `after` that is not `full`. */
  async take(after: string, full: string[]): Promise<SignedLease | undefined> {
    const [row] = await this.database.query<Omit<SignedLease, 'signed'> & { encrypted: Buffer }>(
      `SELECT ${ASSIGNMENT_COLUMNS}, v.token, v.failures, v.encrypted_value AS encrypted
       FROM take_signed($1, $2, $3, $4) v, find_signature(v.signature_id) s`,
      [after, full, randomUUID(), LEASE_SECONDS],
    );
    if (!row) return undefined;
    const { encrypted, ...lease } = row;
    return { ...lease, signed: signedFromJson(this.vault.decryptJson(encrypted, row.id)) };
  }

  async renew(leases: SignedLease[]): Promise<void> {
    await this.database.control.query(
      `UPDATE signed_values SET due_at = queue_now() + make_interval(secs => $3)
       FROM commit_without_waiting()
       WHERE signature_id IN (
         SELECT signature_id FROM signed_values WHERE signature_id = ANY ($1) AND token = ANY ($2)
         FOR NO KEY UPDATE SKIP LOCKED
       )`,
      [leases.map(({ id }) => id), leases.map(({ token }) => token), LEASE_SECONDS],
    );
  }

  /** Gives up the lease. The value is due again at once, or after a failure in so many seconds. */
  async putBack(
    { id, token }: SignedLease,
    failure?: { fault: string; seconds: number },
  ): Promise<void> {
    await this.database.query(
      `UPDATE signed_values
       SET token = NULL, due_at = queue_now() + make_interval(secs => $3),
         failures = failures + ($4::text IS NOT NULL)::integer, last_fault = coalesce($4, last_fault)
       FROM commit_without_waiting() WHERE signature_id = $1 AND token = $2`,
      [id, token, failure?.seconds ?? 0, failure?.fault],
    );
  }

  /** False if it has ended already, or if the token, where one is given, has lost its lease. */
  async end({ id, token }: { id: string; token?: string }, outcome: Outcome): Promise<boolean> {
    const blobs = new BlobParameters();
    const entry = outcomeEntry(outcome, blobs);
    const [row] = await this.database.query<{ ended: boolean }>(
      `SELECT end_signed($1, $2, $3, ${blobs.arrayAfter(3)}) AS ended`,
      [id, token, entry, ...blobs.ciphertexts],
    );
    return row!.ended;
  }

  overdue(limit: number): Promise<{ id: string; lastFault: string | null }[]> {
    return this.database.queryUnprepared(
      `SELECT signature_id AS id, last_fault AS "lastFault" FROM signed_values
       WHERE expires_at <= now() ORDER BY expires_at LIMIT $1`,
      [limit],
    );
  }

  inWorkspace(workspaceId: string, limit: number): Promise<{ id: string }[]> {
    return this.database.queryUnprepared(
      'SELECT signature_id AS id FROM signed_values WHERE workspace_id = $1 LIMIT $2',
      [workspaceId, limit],
    );
  }
}
