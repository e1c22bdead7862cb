import { type Caller, urlShownTo } from '#accounts';
import { type Rows, versioned } from '#database';
import type { EventType } from '#events';

/** Sent only when it is asked for. */
export const TEST_EVENT = 'webhook.test';
export const DISABLED_REASONS = ['manual', 'gone', 'failing'] as const;
export const MAX_WEBHOOKS = 100;

export type DisabledReason = (typeof DISABLED_REASONS)[number];

export interface WebhookSettings {
  url: string;
  events: EventType[];
  enabled: boolean;
}

export interface Webhook extends WebhookSettings {
  id: string;
  disabledReason: DisabledReason | null;
  failingSince: Date | null;
  createdAt: Date;
}

export type WebhookWithSecret = Webhook & { secret: string };

export function presentWebhook(caller: Caller, row: Rows.Webhook): Webhook {
  const webhook = {
    id: row.id,
    url: urlShownTo(caller, row.url),
    events: row.events as EventType[],
    enabled: row.disabledReason === null,
    disabledReason: row.disabledReason as DisabledReason | null,
    failingSince: row.failingSince,
    createdAt: row.createdAt,
  };
  return versioned(webhook, ({ url, events, enabled }) => [
    url,
    events,
    enabled,
    Buffer.from(row.encryptedSecrets).toString('base64'),
  ]);
}
