import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import {
  Database,
  mapPage,
  type Page,
  type PageRequest,
  readPage,
  type Rows,
  type Sql,
  write,
} from '#database';
import { EVENTS } from '#events';
import { Vault } from '#vault';
import type { Origin, StoredRecipient, StoredRequest } from './stored-request.js';

/** Those that `EVENTS` names go to webhooks too. */
export const TIMELINE_TYPES = [
  'signing_request.created',
  'signing_request.sent',
  'signing_request.recipient.invited',
  'signing_request.recipient.link_issued',
  'signing_request.recipient.corrected',
  'signing_request.viewed',
  'signing_request.code.sent',
  'signing_request.code.confirmed',
  'signing_request.recipient.completed',
  'signing_request.recipient.signed',
  'signing_request.recipient.declined',
  'signing_request.reminder.sent',
  'signing_request.stalled',
  'signing_request.resumed',
  'signing_request.completed',
  'signing_request.expired',
  'signing_request.cancelled',
] as const;
export type TimelineType = (typeof TIMELINE_TYPES)[number];
type ShortType<Type = TimelineType> = Type extends `signing_request.${infer Short}` ? Short : never;

export interface EventDetails extends Origin {
  /** Why it was declined, cancelled or stalled. */
  reason?: string;
  /** The key's name or the member's address, for what the sender did. */
  by?: string;
  /** The recipient before a correction. */
  previous?: { name: string; email: string | null };
}

export interface TimelineEvent {
  id: string;
  type: TimelineType;
  recipientId: string | null;
  details: EventDetails;
  createdAt: Date;
}

type EventRow = Omit<Rows.SigningRequestEvent, 'organizationId' | 'requestId'>;

const PUBLISHED: Partial<Record<TimelineType, { subject: string; isFinal: boolean }>> = EVENTS;

/** What has happened to each request. */
@Injectable()
export class Timeline {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  /** Also puts it in the outbox, if webhooks know its type. Hold the request's lock. */
  async record(
    tx: Sql,
    request: Pick<StoredRequest, 'id' | 'organizationId' | 'workspaceId'>,
    short: ShortType,
    { recipientId, ...details }: EventDetails & { recipientId?: string } = {},
  ): Promise<void> {
    const [id, type] = [newId('evt'), `signing_request.${short}` as const];
    const encrypted = Object.keys(details).length > 0 ? this.vault.encryptJson(details, id) : null;
    const published = PUBLISHED[type];
    // Callbacks wait for a final event under the request's id.
    const isOfRecipient = published?.subject === 'recipient' && !published.isFinal;
    const subjectId = published && (isOfRecipient ? recipientId : request.id);
    await write(
      tx,
      `WITH published AS (
         INSERT INTO events (workspace_id, type, subject_id)
         SELECT $7, $4, $8 WHERE $8::text IS NOT NULL
       )
       INSERT INTO signing_request_events
         (id, organization_id, request_id, type, recipient_id, encrypted_details, created_at)
       VALUES ($1, $2, $3, $4, $5, $6, clock_timestamp())`,
      [
        id,
        request.organizationId,
        request.id,
        type,
        recipientId,
        encrypted,
        request.workspaceId,
        subjectId,
      ],
    );
  }

  /** How many codes a recipient has been sent since their last right code or correction. */
  async unconfirmedCodes(tx: Sql, { id, requestId }: StoredRecipient): Promise<number> {
    const [row] = await tx.query<{ count: number }>(
      `WITH own AS (SELECT * FROM signing_request_events WHERE request_id = $1 AND recipient_id = $2)
       SELECT count(*)::integer FROM own
       WHERE type = 'signing_request.code.sent' AND created_at > ALL (
         SELECT created_at FROM own
         WHERE type IN ('signing_request.code.confirmed', 'signing_request.recipient.corrected')
       )`,
      [requestId, id],
    );
    return row!.count;
  }

  /** Oldest first. */
  async all(requestId: string): Promise<TimelineEvent[]> {
    const rows = await this.database.query<EventRow>(
      `SELECT id, type, recipient_id AS "recipientId", encrypted_details AS "encryptedDetails",
         created_at AS "createdAt"
       FROM signing_request_events WHERE request_id = $1 ORDER BY created_at, id`,
      [requestId],
    );
    return rows.map((row) => this.open(row));
  }

  async page(requestId: string, request: PageRequest): Promise<Page<TimelineEvent>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.signingRequestEvent.findMany({
        where: { ...where, requestId },
        ...order,
      }),
    );
    return mapPage(page, (row) => this.open(row));
  }

  private open(row: EventRow): TimelineEvent {
    const { id, type, recipientId, encryptedDetails, createdAt } = row;
    const details = encryptedDetails ? this.vault.decryptJson(encryptedDetails, id) : {};
    return {
      id,
      type: type as TimelineType,
      recipientId,
      details: details as EventDetails,
      createdAt,
    };
  }
}
