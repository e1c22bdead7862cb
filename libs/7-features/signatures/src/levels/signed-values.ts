import { Injectable } from '@nestjs/common';
import { MIB } from '#data';
import { Batcher, Database, inOrderOf } from '#database';
import { BlobParameters } from '#documents';
import type { WorkLease } from '#leases';
import { Vault } from '#vault';
import {
  type Assignment,
  ASSIGNMENT_COLUMNS,
  type Claim,
  type Outcome,
  outcomeEntry,
} from '../schedule/claim.js';
import { LEASE_SECONDS } from '../schedule/queue-policy.js';
import { type Progress, type Signed, signedFromJson, signedToJson } from './signed-state.js';

/**
 * A lease on a signed value that waits for its level. As with a slot, every step must present the
 * token.
 */
export interface SignedLease extends Assignment {
  token: string;
  failures: number;
  signed: Signed;
}

interface Ending {
  id: string;
  token?: string;
  outcome: Outcome;
}

type StoredValue = Omit<SignedLease, 'signed' | 'token'> & { encrypted: Buffer };

/** A larger value or result gets a statement of its own, so that nobody waits for its bytes. */
const MAX_SHARED_BYTES = MIB;

/**
 * The statements for signatures in the state `signed`. Each step is one statement, which concurrent
 * calls share.
 */
@Injectable()
export class SignedValues {
  private readonly stores = new Batcher((values: [string, Buffer][], signer) =>
    this.storeAll(signer, values),
  );
  private readonly reads = new Batcher((ids: string[]) => this.readAll(ids));
  private readonly endings = new Batcher((endings: Ending[]) => this.endAll(endings));

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** Frees the slot, whose token now holds the value's lease. False if the slot was lost already. */
  async store({ id, signer, token, organizationId }: Claim, signed: Signed): Promise<boolean> {
    const value = this.vault.encryptJson(signedToJson(signed), id);
    const bytes = value.length;
    if (bytes > MAX_SHARED_BYTES) return (await this.storeAll(signer, [[token, value]]))[0]!;
    return this.stores.add([token, value], { partition: signer, owner: organizationId, bytes });
  }

  /** Reads the leased value. Returns undefined if its signature has ended meanwhile. */
  async read({ id, token, organizationId }: WorkLease): Promise<SignedLease | undefined> {
    const row = await this.reads.add(id, { partition: organizationId });
    if (!row) return undefined;
    const { encrypted, ...lease } = row;
    return { ...lease, token, signed: signedFromJson(this.vault.decryptJson(encrypted, id)) };
  }

  /** It needs no lease: the progress of any attempt is a sound place to continue from. */
  async keep({ id, signed }: SignedLease, progress: Progress | undefined): Promise<void> {
    await this.database.queryUnprepared(
      'UPDATE signed_values SET encrypted_value = $2 WHERE signature_id = $1',
      [id, this.vault.encryptJson(signedToJson({ ...signed, progress }), id)],
    );
  }

  /** Why the last attempt failed, if the signature waits for its level. */
  async lastFault(id: string): Promise<string | undefined> {
    const [row] = await this.database.queryUnprepared<{ fault: string | null }>(
      'SELECT last_fault AS fault FROM signed_values WHERE signature_id = $1',
      [id],
    );
    return row?.fault ?? undefined;
  }

  /** Releases the lease after a failure. The value is due again after `seconds`. */
  async postpone({ id, token }: SignedLease, fault: string, seconds: number): Promise<void> {
    await this.database.query('SELECT postpone_signed($1, $2, $3, $4)', [
      id,
      token,
      fault,
      seconds,
    ]);
  }

  /** Returns false if the signature has already ended, or if the lease is lost. */
  async finish({ id, token, organizationId }: WorkLease, outcome: Outcome): Promise<boolean> {
    const ending = { id, token, outcome };
    const bytes = ('result' in outcome && outcome.result.blob.ciphertext?.length) || 0;
    if (bytes > MAX_SHARED_BYTES) return (await this.endAll([ending]))[0]!;
    return this.endings.add(ending, { owner: organizationId, bytes });
  }

  /** Ends the signature, whoever holds its lease. Returns false if it has already ended. */
  async end({ id }: { id: string }, outcome: Outcome): Promise<boolean> {
    return (await this.endAll([{ id, outcome }]))[0]!;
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

  private async storeAll(signer: string, values: [token: string, Buffer][]): Promise<boolean[]> {
    const places: Record<string, { start: number; length: number }> = {};
    let start = 0;
    for (const [token, { length }] of values) {
      places[token] = { start, length };
      start += length;
    }
    const [row] = await this.database.query<{ tokens: string[] }>(
      'SELECT store_signed($1, $2, $3, $4) AS tokens',
      [signer, places, Buffer.concat(values.map(([, value]) => value)), LEASE_SECONDS],
    );
    return values.map(([token]) => row!.tokens.includes(token));
  }

  private async readAll(ids: string[]): Promise<(StoredValue | undefined)[]> {
    const rows = await this.database.query<StoredValue>(
      `SELECT ${ASSIGNMENT_COLUMNS}, v.failures, v.encrypted_value AS encrypted
       FROM signed_values v, find_signature(v.signature_id) s
       WHERE v.signature_id = ANY ((SELECT $1::text[])::text[])`,
      [ids],
    );
    return inOrderOf(ids, rows);
  }

  /** If a signature comes twice, one of its leases has lapsed, and each is tried alone. */
  private async endAll(endings: Ending[]): Promise<boolean[]> {
    const tokens = new Map(endings.map(({ id, token }) => [id, token]));
    if (tokens.size < endings.length) throw new Error('A signature is ended twice at once.');
    const blobs = new BlobParameters();
    const outcomes = endings.map(({ id, outcome }) => [id, outcomeEntry(outcome, blobs)]);
    const [row] = await this.database.query<{ ids: string[] }>(
      `SELECT end_signed($1, $2, ${blobs.arrayAfter(2)}) AS ids`,
      [Object.fromEntries(tokens), Object.fromEntries(outcomes), ...blobs.ciphertexts],
    );
    return endings.map(({ id }) => row!.ids.includes(id));
  }
}
