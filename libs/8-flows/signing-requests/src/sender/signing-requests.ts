import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import { newId } from '#data';
import { Database, type Precondition, type Transaction } from '#database';
import { NotFound, WrongState } from '#errors';
import { Idempotency, type IdempotentCall, type KeyClaim, type Once } from '#idempotency';
import { Fingerprints } from '#vault';
import { RequestSteps } from '../progress/request-steps.js';
import { RequestStore } from '../store/request-store.js';
import { hasEnded } from '../store/states.js';
import type { StoredRequest } from '../store/stored-request.js';
import { Timeline } from '../store/timeline.js';
import { optionsOfDraft } from './draft-options.js';
import { editUnlocked } from './edit-unlocked.js';
import { type AnswerMemo, FirstAnswer } from './first-answer.js';
import { PlanWriter } from './plan-writer.js';
import type { RequestInput, RequestOptions } from './request-input.js';
import { RequestPlanner } from './request-planner.js';
import { RequestReader } from './request-reader.js';
import { identityOf, ReferenceRepeated, RequestReferences } from './request-references.js';
import { RequestUsage } from './request-usage.js';
import { senderOf } from './sender-of.js';
import { SendingChecks } from './sending-checks.js';
import { presentRequest, type SigningRequest, withRevision } from './signing-request.js';

const HOUR_MS = 3600_000;

/** Completes an input, as with what its template holds. */
export type ResolveInput = (input: RequestInput) => Promise<RequestInput> | RequestInput;

/** What a sender does with a request as a whole. */
@Injectable()
export class SigningRequests {
  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly references: RequestReferences,
    private readonly planner: RequestPlanner,
    private readonly writer: PlanWriter,
    private readonly checks: SendingChecks,
    private readonly store: RequestStore,
    private readonly timeline: Timeline,
    private readonly steps: RequestSteps,
    private readonly reader: RequestReader,
    private readonly usage: RequestUsage,
    private readonly audit: AuditLog,
    private readonly fingerprints: Fingerprints,
  ) {}

  create(
    caller: Caller,
    input: RequestInput,
    call: IdempotentCall,
    resolve: ResolveInput = (given) => given,
  ): Promise<Once<SigningRequest>> {
    const content = ['signing-request', identityOf(input)];
    const first = new FirstAnswer(this.fingerprints, [call.idempotencyKey, content]);
    return this.idempotency.once<SigningRequest, AnswerMemo>(caller.workspace.id, call, {
      content,
      create: (claim) =>
        this.createNew(caller, input, resolve, claim).catch((error: unknown) => {
          if (error instanceof ReferenceRepeated) return this.reader.get(caller, error.requestId);
          throw error;
        }),
      memoOf: (request) => first.keep(request),
      recall: async (id, memo) => {
        // Read in any case, since an erased request is a 410.
        const current = await this.reader.get(caller, id);
        return memo?.answer ? first.recall(memo.answer) : current;
      },
    });
  }

  async change(
    caller: Caller,
    id: string,
    changes: RequestOptions,
    precondition: Precondition,
  ): Promise<SigningRequest> {
    const where = { id, workspaceId: caller.workspace.id };
    const read = async (): Promise<StoredRequest> => {
      const draft = assertDraft(await this.store.get(where));
      precondition.check(withRevision({}, draft));
      return draft;
    };
    return editUnlocked(read, (before) => this.replaceDraft(caller, before, changes));
  }

  private async replaceDraft(
    caller: Caller,
    before: StoredRequest,
    changes: RequestOptions,
  ): Promise<SigningRequest> {
    const where = { id: before.id, workspaceId: caller.workspace.id };
    const kept = changes.recipients ? undefined : before.recipients;
    const plan = await this.planner.plan(caller, optionsOfDraft(before, changes), kept);
    const request = await this.writer.transaction(caller, plan, async (tx) => {
      const draft = assertDraft(await this.store.lock(tx, where));
      if (draft.revision !== before.revision) {
        throw new WrongState('The draft was changed meanwhile. Get it, and try again.');
      }
      return this.writer.replace(tx, caller, draft, plan);
    });
    return this.reader.present(request);
  }

  async send(caller: Caller, id: string): Promise<SigningRequest> {
    const where = { id, workspaceId: caller.workspace.id };
    await this.checks.check(where.workspaceId, assertDraft(await this.store.get(where)));
    const request = await this.database.transaction(async (tx) => {
      const draft = assertDraft(await this.store.lock(tx, where));
      await this.sendDraft(tx, caller, draft);
      return draft;
    });
    return this.reader.present(request);
  }

  async cancel(caller: Caller, id: string, reason?: string): Promise<SigningRequest> {
    const cancelled = await this.database.transaction(async (tx) => {
      const request = await this.store.lock(tx, { id, workspaceId: caller.workspace.id });
      if (hasEnded(request))
        throw new WrongState(`The signing request is already ${request.status}.`);
      const details = { ...senderOf(caller), reason };
      if (request.status === 'DRAFT') {
        await this.store.update(tx, request, { status: 'CANCELLED', endedAt: new Date() });
        await this.timeline.record(tx, request, 'cancelled', details);
      } else {
        await this.steps.cancel(tx, request, details);
      }
      await this.audit.record(tx, caller, { action: 'signing_request.cancelled', targetId: id });
      return request;
    });
    return this.reader.present(cancelled);
  }

  /** In any state. The links of an open request stop working. */
  async erase(caller: Caller, id: string, releaseReference = false): Promise<void> {
    await this.database.transaction(async (tx) => {
      const [request] = await tx.query<{ isErased: boolean }>(
        `SELECT erased_at IS NOT NULL AS "isErased" FROM signing_requests
         WHERE id = $1 AND (workspace_id = $2) IS TRUE FOR NO KEY UPDATE`,
        [id, caller.workspace.id],
      );
      if (!request) throw new NotFound('signing request');
      if (releaseReference) {
        await tx.signingRequest.updateMany({
          where: { id },
          data: { reference: null, fingerprint: null },
        });
      }
      if (request.isErased) return;
      await tx.query('SELECT erase_signing_requests($1)', [[id]]);
      await this.audit.record(tx, caller, { action: 'signing_request.erased', targetId: id });
    });
  }

  private async createNew(
    caller: Caller,
    given: RequestInput,
    resolve: ResolveInput,
    claim: KeyClaim | undefined,
  ): Promise<SigningRequest> {
    const reference = this.references.of(caller.workspace.id, given);
    // A repeat needs neither the credential nor the template.
    if (reference) await this.references.assertFree(reference);
    const input = await resolve(given);
    const plan = await this.planner.plan(caller, input);
    const origin = {
      id: newId('sr'),
      reference: reference?.reference ?? null,
      fingerprint: reference?.fingerprint ?? null,
      templateId: given.templateId ?? null,
    };
    const created = await this.writer.transaction(caller, plan, async (tx) => {
      await claim?.save(tx, origin.id);
      if (reference) await this.references.take(tx, reference);
      const request = await this.writer.insert(tx, caller, origin, plan);
      await this.timeline.record(tx, request, 'created', senderOf(caller));
      if (!input.draft) await this.sendDraft(tx, caller, request);
      return request;
    });
    // Nothing is read after the commit, so that an outage now cannot look like a refusal.
    return presentRequest(created, new Map());
  }

  private async sendDraft(tx: Transaction, caller: Caller, request: StoredRequest): Promise<void> {
    const sentAt = new Date();
    const expiresAt = new Date(sentAt.getTime() + request.expiresInHours * HOUR_MS);
    await this.store.update(tx, request, { status: 'SENT', sentAt, expiresAt });
    const { callbackUrl: url } = request.content;
    if (url) await tx.callback.createMany({ data: { subjectId: request.id, url } });
    await this.timeline.record(tx, request, 'sent', senderOf(caller));
    await this.steps.begin(tx, request);
    await this.usage.count(tx, caller, sentAt);
  }
}

function assertDraft(request: StoredRequest): StoredRequest {
  if (request.status === 'DRAFT') return request;
  throw new WrongState(`The signing request is ${request.status}, and no longer a draft.`);
}
