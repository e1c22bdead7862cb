import { Injectable } from '@nestjs/common';
import { StatementRefused } from '#database';
import { QuillgateError } from '#errors';
import { Deadline, Lifecycle } from '#lifecycle';
import { Fingerprints } from '#vault';
import { type IdempotencyRecord, IdempotencyRecords, KeyClaim } from './idempotency-records.js';

/** Every POST has answered by then, unless its process died. */
const OPEN_MS = 25_500;
/** The longest that a response waits for its record to be closed. */
const CLOSE_MS = 400;

export interface IdempotentCall {
  idempotencyKey?: string;
  /** When the request's last byte came. */
  received: Deadline;
}

/** How one endpoint creates a thing, and gives the same answer again. */
export interface Creation<Result extends { id: string }, Memo extends object> {
  /** Endpoint, options and document digests: everything that a repeated request must match. */
  content: unknown;
  /** Must commit the claim together with what it creates. */
  create(claim: KeyClaim | undefined): Promise<Result>;
  /**
   * The parts of the response that may have changed by the time of a replay. No readable personal
   * data. Absent if `create` uses `holding`: its commit closes the record.
   */
  memoOf?(result: Result): Memo | Promise<Memo>;
  /** Without a memo, the first call never responded: return the resource as it is now. */
  recall(id: string, memo: Memo | undefined): Promise<Result>;
  leavesKeyUnused?(result: Result): boolean;
}

export interface Once<Result> {
  result: Result;
  replayed: boolean;
}

@Injectable()
export class Idempotency {
  constructor(
    private readonly records: IdempotencyRecords,
    private readonly fingerprints: Fingerprints,
    private readonly lifecycle: Lifecycle,
  ) {}

  async once<Result extends { id: string }, Memo extends object>(
    workspaceId: string,
    { idempotencyKey, received }: IdempotentCall,
    creation: Creation<Result, Memo>,
  ): Promise<Once<Result>> {
    if (idempotencyKey === undefined) {
      return { result: await creation.create(undefined), replayed: false };
    }
    const claim = new KeyClaim(
      this.fingerprints.of('idempotency-key', workspaceId, idempotencyKey),
      this.fingerprints.of('idempotent-content', creation.content),
      received.plus(OPEN_MS),
    );
    for (;;) {
      const record = await this.records.find(workspaceId, claim.id);
      const result = record
        ? await recall(record, claim, creation)
        : await creation.create(claim).catch(unlessKeyTaken);
      // Another call claimed the key meanwhile, so its record decides.
      if (!result) continue;

      if (creation.leavesKeyUnused?.(result)) {
        await this.records.forget(claim.id, result.id);
        if (record) continue;
      } else if (creation.memoOf && !record?.memo) {
        const closed = this.records.close(workspaceId, claim.id, await creation.memoOf(result));
        await Deadline.in(CLOSE_MS).race(
          this.lifecycle.inBackground('close-key', closed),
          () => {},
        );
      }
      return { result, replayed: record !== undefined };
    }
  }

  /** Holds the key during slow work before the commit, so that a repeat meanwhile gets a 409. */
  async holding<Result>(
    workspaceId: string,
    claim: KeyClaim | undefined,
    resourceId: string,
    work: () => Promise<Result>,
  ): Promise<Result> {
    if (!claim) return work();
    await this.records.hold(workspaceId, claim, resourceId);
    try {
      return await work();
    } catch (error) {
      await this.free(claim, resourceId);
      throw error;
    }
  }

  /** Ends a hold whose call is known to have created nothing. */
  async free(claim: KeyClaim, resourceId: string): Promise<void> {
    await this.lifecycle.inBackground('free-key', this.records.forget(claim.id, resourceId));
  }
}

function recall<Result extends { id: string }, Memo extends object>(
  record: IdempotencyRecord,
  claim: KeyClaim,
  creation: Creation<Result, Memo>,
): Promise<Result> {
  if (record.isOpen) {
    throw new QuillgateError(
      'IDEMPOTENCY_CONFLICT',
      'The first request with this Idempotency-Key is still open.',
      { status: 409, retryAfter: 1, details: { reason: 'in-progress' } },
    );
  }
  if (record.fingerprint !== claim.fingerprint) {
    throw new QuillgateError(
      'IDEMPOTENCY_CONFLICT',
      'This Idempotency-Key was used for a request with other content.',
      { details: { reason: 'content-differs' } },
    );
  }
  return creation.recall(record.resourceId, (record.memo ?? undefined) as Memo | undefined);
}

function unlessKeyTaken(error: unknown): undefined {
  if (error instanceof StatementRefused && error.reason === 'idempotency-key-taken') return;
  throw error;
}
