import { type Caller, urlShownTo } from '#accounts';
import { DeliveryStatus, type Rows } from '#database';
import type { EventType } from '#events';
import { OUTBOUND_FAILURES } from '#outbound';
import type { TEST_EVENT } from './webhook.js';

/** The channel of the deliveries that belong to no webhook. */
export const CALLBACKS = 'callback';

export type { DeliveryStatus };
export const DELIVERY_STATUSES = Object.values(DeliveryStatus);

/** The last two mean that no call was made. */
export const ATTEMPT_ERRORS = [
  'bad-status',
  ...OUTBOUND_FAILURES,
  'webhook-disabled',
  'subject-deleted',
] as const;

/** It never holds the reply's body or headers, since showing them would make the service a proxy. */
export interface Attempt {
  at: Date;
  durationMs: number;
  responseStatus: number | null;
  error: (typeof ATTEMPT_ERRORS)[number] | null;
}

export interface WebhookDelivery {
  id: string;
  webhookId: string | null;
  callbackUrl: string | null;
  eventId: string;
  type: EventType | typeof TEST_EVENT;
  subjectId: string;
  status: DeliveryStatus;
  attempts: Attempt[];
  nextAttemptAt: Date | null;
  createdAt: Date;
}

export type DeliveryRow = Omit<WebhookDelivery, 'webhookId'> & Pick<Rows.Delivery, 'channel'>;

/** Selects a `DeliveryRow` from `deliveries`. */
export const DELIVERY_COLUMNS = `id, channel, callback_url AS "callbackUrl", event_id AS "eventId",
  type, subject_id AS "subjectId", status, attempts, created_at AS "createdAt",
  work_waits_until('delivery', id) AS "nextAttemptAt"`;

export function presentDelivery(caller: Caller, row: DeliveryRow): WebhookDelivery {
  const { id, channel, callbackUrl, eventId, type, subjectId, status, attempts } = row;
  return {
    id,
    webhookId: channel === CALLBACKS ? null : channel,
    callbackUrl: callbackUrl && urlShownTo(caller, callbackUrl),
    eventId,
    type,
    subjectId,
    status,
    attempts: attempts.map((attempt) => ({ ...attempt, at: new Date(attempt.at) })),
    nextAttemptAt: row.nextAttemptAt,
    createdAt: row.createdAt,
  };
}
