import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import { Database, type Precondition, type Transaction } from '#database';
import { NotFound, WrongState } from '#errors';
import { Mail } from '#mail';
import { RequestSteps } from '../progress/request-steps.js';
import { RequestStore } from '../store/request-store.js';
import { RequestTerms } from '../store/request-terms.js';
import { hasEnded, isAwaited } from '../store/states.js';
import type { StoredRecipient, StoredRequest } from '../store/stored-request.js';
import { Timeline } from '../store/timeline.js';
import { RecipientTokens } from '../store/tokens.js';
import { checkStorage } from './check-storage.js';
import { lineFault, listed, refuseAny } from './input-checks.js';
import type { RecipientCorrection } from './request-input.js';
import { RequestReader } from './request-reader.js';
import { senderOf } from './sender-of.js';
import { type SigningRequest, withRevision } from './signing-request.js';

/** What was known of whoever held the old links. */
const FORGOTTEN = {
  viewedAt: null,
  codeHash: null,
  codeFailures: 0,
  codeSentAt: null,
  codeConfirmedAt: null,
};

/** What a sender does about a request's recipients. */
@Injectable()
export class RequestRecipients {
  constructor(
    private readonly database: Database,
    private readonly store: RequestStore,
    private readonly timeline: Timeline,
    private readonly tokens: RecipientTokens,
    private readonly terms: RequestTerms,
    private readonly steps: RequestSteps,
    private readonly reader: RequestReader,
    private readonly mail: Mail,
    private readonly audit: AuditLog,
  ) {}

  /** Mails everyone whose turn it is, or one of them. */
  remind(caller: Caller, id: string, recipientId?: string): Promise<SigningRequest> {
    return this.change(caller, id, async (tx, request) => {
      if (request.status !== 'SENT')
        throw new WrongState(`The signing request is ${request.status}.`);
      const asked = recipientId ? [recipientOf(request, recipientId)] : request.recipients;
      const awaited = asked.filter(isAwaited);
      if (awaited.length === 0) {
        throw new WrongState(
          `The request is not waiting for ${recipientId ? 'this recipient' : 'anyone'}.`,
        );
      }
      const mailed = awaited.filter(({ delivery }) => delivery === 'email');
      if (mailed.length === 0)
        throw new WrongState('A recipient whose delivery is none gets no reminder.');
      for (const recipient of mailed)
        await this.steps.remind(tx, request, recipient, senderOf(caller));
      await checkStorage(tx, caller);
    });
  }

  /** A new name or address ends the old links. If it is the person's turn, they are invited again. */
  correct(
    caller: Caller,
    id: string,
    recipientId: string,
    changes: RecipientCorrection,
    precondition: Precondition,
  ): Promise<SigningRequest> {
    refuseAny(listed('', { name: lineFault(changes.name) }));
    return this.change(caller, id, async (tx, request) => {
      const recipient = recipientOf(request, recipientId);
      if (hasEnded(request)) throw new WrongState(`The signing request is ${request.status}.`);
      if (recipient.actedAt)
        throw new WrongState('The recipient has already acted, and cannot be corrected.');
      precondition.check(withRevision({}, request));
      const previous = recipient.person;
      const {
        name = previous.name,
        email = previous.email,
        language = previous.language,
      } = changes;
      await this.store.updateRecipient(tx, recipient, { person: { name, email, language } });
      await this.store.update(tx, request, { revision: request.revision + 1 });
      await this.terms.write(tx, request);
      if (request.status === 'DRAFT' || (changes.name ?? changes.email) === undefined) return;

      await this.tokens.endAll(tx, recipient);
      await this.mail.withdraw(tx, [recipientId]);
      await this.store.updateRecipient(tx, recipient, FORGOTTEN);
      await this.timeline.record(tx, request, 'recipient.corrected', {
        ...senderOf(caller),
        recipientId,
        previous: { name: previous.name, email: previous.email },
      });
      const entry = {
        action: 'signing_request.recipient_corrected',
        targetId: id,
        changes: { recipientId },
      } as const;
      await this.audit.record(tx, caller, entry);
      if (isAwaited(recipient)) await this.steps.invite(tx, request, recipient);
    });
  }

  /** A further link. The earlier ones go on working. */
  link(caller: Caller, id: string, recipientId: string): Promise<string> {
    return this.database.transaction(async (tx) => {
      const request = await this.store.lock(tx, { id, workspaceId: caller.workspace.id });
      const recipient = recipientOf(request, recipientId);
      if (request.status !== 'SENT' && request.status !== 'COMPLETED') {
        throw new WrongState(`The signing request is ${request.status}, so it has no links.`);
      }
      await this.timeline.record(tx, request, 'recipient.link_issued', {
        ...senderOf(caller),
        recipientId,
      });
      return this.tokens.newLink(tx, recipient);
    });
  }

  private async change(
    { workspace }: Caller,
    id: string,
    work: (tx: Transaction, request: StoredRequest) => Promise<void>,
  ): Promise<SigningRequest> {
    const changed = await this.database.transaction(async (tx) => {
      const request = await this.store.lock(tx, { id, workspaceId: workspace.id });
      await work(tx, request);
      return request;
    });
    return this.reader.present(changed);
  }
}

function recipientOf({ recipients }: StoredRequest, id: string): StoredRecipient {
  const recipient = recipients.find((it) => it.id === id);
  if (!recipient) throw new NotFound('recipient');
  return recipient;
}
