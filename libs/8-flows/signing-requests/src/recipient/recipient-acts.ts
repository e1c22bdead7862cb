import { Injectable } from '@nestjs/common';
import { Brandings } from '#accounts';
import { RequestSteps } from '../progress/request-steps.js';
import { hasCompleted, timeOfAct } from '../progress/turns.js';
import { RequestStore } from '../store/request-store.js';
import type { Origin } from '../store/stored-request.js';
import { Timeline } from '../store/timeline.js';
import { type Browser, consentShown } from './consent.js';
import { type EnteredValues, EntryChecks } from './entry-checks.js';
import { type RecipientCaller, RecipientLinks } from './recipient-links.js';
import type { RecipientOutcome } from './session-types.js';
import { assertMay, mayAct, type Visit } from './visit.js';

export interface CompletionInput {
  values?: EnteredValues;
  /** The text that the page showed. */
  consentText?: string;
}

/** What a recipient can decide. A repeat of either changes nothing. */
@Injectable()
export class RecipientActs {
  constructor(
    private readonly links: RecipientLinks,
    private readonly entries: EntryChecks,
    private readonly brandings: Brandings,
    private readonly store: RequestStore,
    private readonly timeline: Timeline,
    private readonly steps: RequestSteps,
  ) {}

  /** Commits the values and the evidence. A worker makes the signatures. */
  async complete(
    caller: RecipientCaller,
    input: CompletionInput,
    browser: Browser,
  ): Promise<RecipientOutcome> {
    const seen = await this.links.visit(caller);
    if (isCompleted(seen)) return outcomeOf(seen);
    assertMay(mayAct, seen);
    const branding = await this.brandings.shown(caller.workspace.id);
    const consent = consentShown(branding, seen.recipient, browser, input.consentText);
    // Before the lock, since pictures and other scripts take time. A sent form never changes.
    const { values, pictures } = await this.entries.check(seen.recipient, input.values ?? {});

    return this.links.changeSeen(caller, seen, async (tx, visit) => {
      if (isCompleted(visit)) return outcomeOf(visit);
      assertMay(mayAct, visit);
      const { request, recipient } = visit;
      const isSigner = recipient.role === 'signer';
      await this.store.updateRecipient(tx, recipient, {
        status: isSigner ? 'SIGNING' : 'APPROVED',
        actedAt: timeOfAct(request),
        completion: { values, consent, ...browser.origin },
        ...(pictures.length > 0 && { pictures }),
      });
      const recipientId = recipient.id;
      const details = { recipientId, ...browser.origin };
      await this.timeline.record(tx, request, 'recipient.completed', details);
      if (!isSigner) {
        await this.timeline.record(tx, request, 'recipient.signed', { recipientId });
        await this.steps.moveOn(tx, request);
      }
      await this.store.schedule(tx, request);
      return outcomeOf(visit);
    });
  }

  decline(
    caller: RecipientCaller,
    reason: string | undefined,
    origin: Origin,
  ): Promise<RecipientOutcome> {
    return this.links.change(caller, async (tx, visit) => {
      const { request, recipient } = visit;
      if (recipient.status === 'DECLINED' && !visit.needsCode) return outcomeOf(visit);
      assertMay(mayAct, visit);
      await this.store.updateRecipient(tx, recipient, {
        status: 'DECLINED',
        actedAt: timeOfAct(request),
        completion: { values: {}, declineReason: reason, ...origin },
      });
      const details = { recipientId: recipient.id, reason, ...origin };
      await this.steps.end(tx, request, 'DECLINED', details);
      await this.store.schedule(tx, request);
      return outcomeOf(visit);
    });
  }
}

function isCompleted({ recipient, needsCode }: Visit): boolean {
  return hasCompleted(recipient) && !needsCode;
}

function outcomeOf({ request, recipient }: Visit): RecipientOutcome {
  return { status: recipient.status, redirectUrl: request.content.redirectUrl };
}
