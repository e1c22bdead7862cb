import type { Type } from '@nestjs/common';
import { SigningRequestStatus } from '#database';
import type { Content } from '#documents';
import { MAX_URL_LENGTH } from '#outbound';
import { type Level, LEVELS, type Metadata } from '#signatures';
import {
  DEFAULT_EXPIRES_IN_HOURS,
  DEFAULT_REMIND_EVERY_HOURS,
  MAX_RECIPIENTS,
  MAX_REQUEST_DOCUMENTS,
  MAX_REQUEST_HOURS,
  type RequestDocumentInput,
  type RequestFilter,
  type RequestInput,
  type RequestOptions,
  type TemplateOptions,
} from '#signing-requests';
import { DocumentBytes } from '../documents/document.inputs.js';
import { Choice, Flag, Integer, Nested, NestedList, Pairs, Text } from '../input/fields.js';
import type { Form } from '../input/form-body.js';
import { documentsOfForm } from '../signatures/document.input.js';
import { HistoryQuery } from '../signatures/history.query.js';
import { Callback, METADATA } from '../signatures/options.input.js';
import { FewFields, NewRecipient } from './recipient.inputs.js';

const optional = true;

export class DocumentToSend implements RequestDocumentInput {
  @Text({ optional })
  name?: string;

  @DocumentBytes({ optional, description: 'The PDF. Give either content or id.' })
  content?: Content;

  @Text({ optional, description: 'An uploaded document.' })
  id?: string;
}

/** What a template has too. In an update, `null` removes what can be removed. */
export function sharedOptionsInput(nullable?: boolean): Type<TemplateOptions> {
  class Options implements TemplateOptions {
    @Text({ optional, description: "Recipients see it. Default: the first document's name." })
    name?: string;

    @Text({
      optional,
      nullable,
      min: 0,
      max: 5000,
      description: 'Shown in the mail and on the page.',
    })
    message?: string | null;

    @Integer(1, MAX_REQUEST_HOURS, {
      optional,
      description: `Counted from when it is sent. Default: ${DEFAULT_EXPIRES_IN_HOURS}.`,
    })
    expiresInHours?: number;

    @Integer(1, MAX_REQUEST_HOURS, {
      optional,
      nullable: true,
      description: `Default: ${DEFAULT_REMIND_EVERY_HOURS}. \`null\`: never.`,
    })
    remindEveryHours?: number | null;

    @Choice(LEVELS, { optional, description: 'Of each signature. Default: `B`. Never lowered.' })
    level?: Level;

    @Text({
      optional,
      nullable,
      max: MAX_URL_LENGTH,
      description: 'Where a recipient goes afterwards.',
    })
    redirectUrl?: string | null;
  }
  return Options;
}

function requestOptionsInput(nullable?: boolean): Type<Omit<RequestOptions, 'recipients'>> {
  class Options extends sharedOptionsInput(nullable) {
    @NestedList(DocumentToSend, MAX_REQUEST_DOCUMENTS, {
      optional,
      description: 'The PDFs. A new request needs them, unless it has a `templateId`.',
    })
    documents?: DocumentToSend[];

    @Text({ optional, description: "Default: the workspace's default credential." })
    credentialId?: string;

    @Pairs(METADATA, { optional, nullable, description: 'Up to 20 pairs of text, echoed back.' })
    metadata?: Metadata | null;

    @Nested(Callback, {
      optional,
      nullable,
      description: "Gets the request's final event, signed with the workspace's `callbackSecret`.",
    })
    callback?: Callback | null;
  }
  return Options;
}

/** A `reference` part is the request's own, so it is taken before the files are paired. */
export function bodyOfForm(form: Form): Record<string, unknown> {
  const reference = form.take('reference');
  if (form.files.length === 0) return { ...form.rest(), ...(reference && { reference }) };
  const given = documentsOfForm(form);
  const documents = Array.isArray(given) ? given.map(withoutAbsent) : given;
  return { ...form.rest(), ...(reference && { reference }), documents };
}

function withoutAbsent(entry: unknown): unknown {
  if (typeof entry !== 'object' || entry === null) return entry;
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => value !== undefined));
}

export class NewSigningRequest extends requestOptionsInput() implements RequestInput {
  @FewFields()
  @NestedList(NewRecipient, MAX_RECIPIENTS)
  recipients!: NewRecipient[];

  @Flag({ optional, description: 'Sends nothing until `POST …/{id}/send`.' })
  draft?: boolean;

  @Text({
    optional,
    description:
      'Your own id for it. A repeat gives the existing request, if that is open or completed.',
  })
  reference?: string;

  @Text({ optional, description: 'Supplies documents, fields and options.' })
  templateId?: string;

  static readonly fromForm = bodyOfForm;
}

export class SigningRequestChanges extends requestOptionsInput(true) implements RequestOptions {
  static readonly isChange = true;

  @FewFields()
  @NestedList(NewRecipient, MAX_RECIPIENTS, { optional, description: 'Replaces all of them.' })
  recipients?: NewRecipient[];

  static readonly fromForm = bodyOfForm;
}

export class Cancellation {
  @Text({ optional, max: 1000, description: 'Kept in the events and the evidence.' })
  reason?: string;
}

export class Reminder {
  @Text({ optional, description: 'Default: everyone whose turn it is.' })
  recipientId?: string;
}

export class SigningRequestQuery extends HistoryQuery implements RequestFilter {
  @Choice(Object.values(SigningRequestStatus), { optional })
  status?: SigningRequestStatus;

  @Flag({ optional })
  stalled?: boolean;

  @Text({ optional })
  reference?: string;

  @Text({ optional })
  templateId?: string;

  @Text({ optional, max: 320, description: "A recipient's whole address, in any case." })
  recipientEmail?: string;

  @Text({
    optional,
    description:
      "A request's id, or whole words of its name and reference, and of its recipients' names and addresses.",
  })
  search?: string;
}
