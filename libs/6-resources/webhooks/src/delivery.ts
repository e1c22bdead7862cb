import { type Caller, urlShownTo } from '#accounts';
import type { DeliveryState, Rows } from '#database';
import { OUTBOUND_FAILURES } from '#outbound';
import type { EventType, TEST_EVENT } from './webhook.js';

/** The channel of the deliveries that belong to no webhook. */
export const CALLBACKS = 'callback';

export const STATES_BY_STATUS = {
  pending: ['waiting', 'ready', 'granted', 'open'],
  delivered: ['delivered'],
  failed: ['failed'],
} satisfies Record<string, DeliveryState[]>;

export type DeliveryStatus = keyof typeof STATES_BY_STATUS;
export const DELIVERY_STATUSES = Object.keys(STATES_BY_STATUS) as DeliveryStatus[];

/** With the last two, no call was made. */
export const ATTEMPT_ERRORS = [
  'bad-status',
  ...OUTBOUND_FAILURES,
  'webhook-disabled',
  'subject-deleted',
] as const;

/** Never the reply's body or headers: showing them would make the service a proxy. */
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

export function presentDelivery(caller: Caller, row: Rows.Delivery): WebhookDelivery {
  const { id, channel, callbackUrl, eventId, subjectId, state, createdAt } = row;
  const attempts = row.attempts as unknown as Attempt[];
  return {
    id,
    webhookId: channel === CALLBACKS ? null : channel,
    callbackUrl: callbackUrl && urlShownTo(caller, callbackUrl),
    eventId,
    type: row.type as WebhookDelivery['type'],
    subjectId,
    status: state === 'delivered' || state === 'failed' ? state : 'pending',
    attempts: attempts.map((attempt) => ({ ...attempt, at: new Date(attempt.at) })),
    nextAttemptAt: state === 'waiting' ? row.dueAt : null,
    createdAt,
  };
}
