import { Injectable } from '@nestjs/common';
import { Batcher, Database, type Sql } from '#database';
import { Gone, Internal, NotFound, QuillgateError, Unavailable } from '#errors';
import type { WorkLease } from '#leases';
import { KeyedLimit } from '#lifecycle';
import { Log } from '#log';
import { ServiceSignatures, type SignatureRow } from '#signatures';
import { ADVANCE_WORK, RequestStore } from '../store/request-store.js';
import type { StoredRequest } from '../store/stored-request.js';
import { RequestSteps } from './request-steps.js';
import { SigningOutcomes } from './signing-outcomes.js';
import { type Signing, Signings } from './signings.js';
import { nextTimer } from './turns.js';

/** In seconds. A signature's event wakes its request, so these matter only in trouble. */
const LOOK_AGAIN = { least: 5, most: 30 };
const AFTER_FAILURE = { first: 5, most: 3600 };
/** An outage that is shorter than this is not called a stall. */
const OUTAGE_SECONDS = 60;
/** Nor is a wait in the queue that has no known obstacle. */
const QUEUE_SECONDS = 300;
/** Keeps a worker whose clock is behind from asking again and again. */
const LEAST_REST_MS = 200;
const CONNECTIONS = { perOrganization: 4, inAll: 12 };

type RequestKey = Pick<StoredRequest, 'id' | 'organizationId'>;
type Release = WorkLease & { restMs: number | null };

/**
 * One pass over a request: it takes in a signature that has ended, does what is due, and submits
 * the next. Two passes may run at once, since any change to the request ends the lease. So a pass
 * changes the request only under its lock, and submits only by reference.
 */
@Injectable()
export class Advance {
  private readonly connections = new KeyedLimit(CONNECTIONS.perOrganization, CONNECTIONS.inAll);
  private readonly releases = new Batcher((all: Release[]) => this.releaseAll(all));

  constructor(
    private readonly database: Database,
    private readonly store: RequestStore,
    private readonly steps: RequestSteps,
    private readonly signings: Signings,
    private readonly outcomes: SigningOutcomes,
    private readonly signatures: ServiceSignatures,
    private readonly log: Log,
  ) {}

  async run(lease: WorkLease): Promise<void> {
    const dueAt = await this.pass(lease).catch((error: unknown) => this.recover(lease, error));
    const restMs = dueAt === Infinity ? null : Math.max(dueAt - Date.now(), LEAST_REST_MS);
    await this.releases.add({ ...lease, restMs }, { partition: lease.organizationId });
  }

  private async releaseAll(all: Release[]): Promise<void[]> {
    // Waiting for a row could deadlock with `wake_requests`. Whoever holds one is ending its lease,
    // or else the lease lapses. IS TRUE leaves the primary key as the only index that fits.
    await this.database.query(
      `SELECT release_work($1, id, token, queue_now() + "restMs" * interval '1 millisecond')
       FROM commit_without_waiting(),
         json_to_recordset($2) AS lease (id text, token text, "restMs" float)
       WHERE EXISTS (
         SELECT FROM leased_work w WHERE w.id = lease.id AND (kind = $1) IS TRUE FOR UPDATE SKIP LOCKED
       )`,
      [ADVANCE_WORK, JSON.stringify(all)],
    );
    return [];
  }

  /** Answers when the next pass is due, in milliseconds. */
  private async pass(key: RequestKey): Promise<number> {
    const seen = await this.store.see(key.organizationId, key.id);
    const { request } = seen;
    let signing = await this.signings.next(request);
    const signature = signing?.signature;
    const ended = signature?.completedAt && !signature.erasedAt ? signature : undefined;
    if (ended ?? nextTimer(request) <= Date.now()) {
      const isStored = await this.connections.run(key.organizationId, () =>
        this.store.changeSeen(seen, async (tx) => {
          if (ended?.status === 'DONE') await this.outcomes.take(tx, request, signing!, ended);
          else if (ended) await this.outcomes.fail(tx, request, ended);
          await this.steps.moveOn(tx, request);
        }),
      );
      if (!isStored) return this.pass(key);
      if (ended?.status === 'ERROR') {
        const { first, most } = AFTER_FAILURE;
        return within(request, Math.min(first * 2 ** (request.failures - 1), most));
      }
      signing = await this.signings.next(request);
    }
    if (signing) return within(request, await this.pursue(request, signing));
    if (request.stalledReason) await this.changing(key, (tx, it) => this.outcomes.resume(tx, it));
    return nextTimer(request);
  }

  private async recover(key: RequestKey, error: unknown): Promise<number> {
    if (error instanceof Gone || error instanceof NotFound) {
      // The request was erased, perhaps while a signature of its was being made.
      await this.signatures.eraseAll(key.id);
      return Infinity;
    }
    // The lease then lapses, and another pass follows.
    if (error instanceof Unavailable) throw error;
    const reason = this.reasonOf(key.id, error);
    await this.changing(key, (tx, request) => this.outcomes.stall(tx, request, reason));
    return Date.now() + LOOK_AGAIN.most * 1000;
  }

  /** Sees that the signature is in the queue. Answers in how many seconds to look again. */
  private async pursue(request: StoredRequest, signing: Signing): Promise<number> {
    const { signature, recipient } = signing;
    if (signature?.completedAt && !signature.erasedAt) return 0;
    const waited = (Date.now() - Number(recipient?.actedAt ?? request.endedAt)) / 1000;
    const obstacle = await (
      signature?.status === 'WAIT_SIGN'
        ? this.watch(request, signature)
        : this.submit(request, signing)
    ).catch((error: unknown) =>
      isOutage(error) && waited < OUTAGE_SECONDS ? undefined : this.reasonOf(request.id, error),
    );
    if (obstacle && obstacle !== request.stalledReason) {
      await this.changing(request, async (tx, locked) => {
        if (isAsFar(request, locked)) await this.outcomes.stall(tx, locked, obstacle);
      });
    }
    return Math.min(Math.max(waited / 4, LOOK_AGAIN.least), LOOK_AGAIN.most);
  }

  private async watch(request: StoredRequest, waiting: SignatureRow): Promise<string | undefined> {
    const obstacle = await this.signatures.obstacle(request, waiting);
    const isLate = Date.now() - waiting.createdAt.getTime() > QUEUE_SECONDS * 1000;
    return obstacle ?? (isLate ? 'The signature is still waiting in the queue.' : undefined);
  }

  private async submit(request: StoredRequest, signing: Signing): Promise<string | undefined> {
    // Asked first, so that a stalled request does not copy its file only to be refused again.
    const obstacle = request.stalledReason && (await this.signatures.obstacle(request));
    if (obstacle) return obstacle;
    await this.signings.submit(request, signing);
    return undefined;
  }

  private reasonOf(id: string, error: unknown): string {
    if (error instanceof QuillgateError) return error.message;
    this.log.error({ err: error, signingRequestId: id }, 'could not advance a signing request');
    return new Internal(error).message;
  }

  private changing(
    { id, organizationId }: RequestKey,
    change: (tx: Sql, request: StoredRequest) => Promise<void>,
  ): Promise<StoredRequest> {
    return this.connections.run(organizationId, () =>
      this.database.sqlTransaction(async (tx) => {
        const request = await this.store.lock(tx, { id });
        await change(tx, request);
        return request;
      }),
    );
  }
}

function isOutage(error: unknown): boolean {
  return error instanceof Unavailable && error.details.reason !== 'signer';
}

function within(request: StoredRequest, seconds: number): number {
  return Math.min(nextTimer(request), Date.now() + seconds * 1000);
}

/** False if another pass has recorded an outcome in between. */
function isAsFar(before: StoredRequest, now: StoredRequest): boolean {
  return (
    before.failures === now.failures &&
    before.evidenceSize === now.evidenceSize &&
    before.documents.every(({ size }, position) => size === now.documents[position]!.size)
  );
}
