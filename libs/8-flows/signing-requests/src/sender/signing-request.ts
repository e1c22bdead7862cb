import { type RecipientStatus, type SigningRequestStatus, versioned } from '#database';
import type { FieldType } from '#pdf';
import type { Level, Metadata } from '#signatures';
import type {
  Language,
  RecipientDelivery,
  RecipientVerification,
  Role,
  StoredField,
  StoredRecipient,
  StoredRequest,
} from '../store/stored-request.js';

export interface RecipientField {
  id: string;
  type: FieldType;
  label: string | null;
  required: boolean;
  value: string | boolean | null;
  options?: string[];
  fieldName: string;
  isOwn: boolean;
  document: number;
  page: number;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Recipient {
  id: string;
  name: string;
  email: string | null;
  role: Role;
  order: number;
  verification: RecipientVerification;
  delivery: RecipientDelivery;
  language: Language | null;
  status: RecipientStatus;
  deliveryError: string | null;
  declineReason: string | null;
  sentAt: Date | null;
  remindedAt: Date | null;
  viewedAt: Date | null;
  actedAt: Date | null;
  fields: RecipientField[];
}

/** What clients see of a request. */
export interface SigningRequest {
  id: string;
  status: SigningRequestStatus;
  stalled: { reason: string } | null;
  name: string;
  message: string | null;
  reference: string | null;
  metadata: Metadata;
  templateId: string | null;
  credentialId: string;
  level: Level;
  redirectUrl: string | null;
  expiresInHours: number;
  remindEveryHours: number | null;
  createdBy: string;
  createdAt: Date;
  sentAt: Date | null;
  expiresAt: Date | null;
  endedAt: Date | null;
  documents: { name: string; url: string; originalUrl: string; size: number; sha256: string }[];
  evidence: { url: string } | null;
  recipients: Recipient[];
  recipientId?: string;
}

/** @param deliveryErrors By recipient id. */
export function presentRequest(
  request: StoredRequest,
  deliveryErrors: ReadonlyMap<string, string>,
): SigningRequest {
  const { id, content, stalledReason, sentAt, endedAt } = request;
  const path = `/v1/signing-requests/${id}`;
  const shown = {
    id,
    status: request.status,
    stalled: stalledReason === null ? null : { reason: stalledReason },
    name: content.name,
    message: content.message,
    reference: request.reference,
    metadata: content.metadata,
    templateId: request.templateId,
    credentialId: request.credentialId,
    level: request.level,
    redirectUrl: content.redirectUrl,
    expiresInHours: request.expiresInHours,
    remindEveryHours: request.remindEveryHours,
    createdBy: request.createdBy,
    createdAt: request.createdAt,
    sentAt,
    expiresAt: request.expiresAt,
    endedAt,
    documents: request.documents.map(({ name, position, size, sha256 }) => ({
      name,
      url: `${path}/documents/${position}/content`,
      originalUrl: `${path}/documents/${position}/original`,
      size,
      sha256,
    })),
    evidence: sentAt && endedAt ? { url: `${path}/evidence` } : null,
    recipients: request.recipients.map((it) => presentRecipient(it, deliveryErrors.get(it.id))),
  };
  return withRevision(shown, request);
}

/** The version follows the sender's edits, and not what recipients do. */
export function withRevision<View extends object>(
  view: View,
  { id, revision }: StoredRequest,
): View {
  return versioned(view, () => [id, revision]);
}

function presentRecipient(recipient: StoredRecipient, deliveryError?: string): Recipient {
  const { id, person, role, order, verification, delivery, status, completion } = recipient;
  const { sentAt, remindedAt, viewedAt, actedAt } = recipient;
  return {
    id,
    ...person,
    role,
    order,
    verification,
    delivery,
    status,
    deliveryError: deliveryError ?? null,
    declineReason: completion?.declineReason ?? null,
    sentAt,
    remindedAt,
    viewedAt,
    actedAt,
    fields: recipient.form.fields.map((field) => presentField(field, recipient)),
  };
}

function presentField(field: StoredField, { status, completion }: StoredRecipient): RecipientField {
  const { id, label, required, document, planned, asked } = field;
  const { type, options, fieldName, page, x, y, width, height } = planned;
  const entered = completion && status !== 'DECLINED' ? completion.values[id] : field.value;
  // A drawing is in the signed file alone.
  const value = typeof entered === 'object' ? null : (entered ?? null);
  const isOwn = asked.fieldName !== undefined;
  return {
    id,
    type,
    label,
    required,
    value,
    options,
    fieldName,
    isOwn,
    document,
    page,
    x,
    y,
    width,
    height,
  };
}
