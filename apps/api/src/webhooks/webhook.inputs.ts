import { EVENT_TYPES, type EventType } from '#events';
import { MAX_URL_LENGTH } from '#outbound';
import {
  DELIVERY_STATUSES,
  type DeliveryFilter,
  type DeliveryStatus,
  type WebhookInput,
  type WebhookSettings,
} from '#webhooks';
import { Check, Field } from '../input/field.js';
import { Choice, Flag, Text } from '../input/fields.js';
import { PageQuery } from '../input/page.query.js';

const optional = true;
const URL_FIELD = { max: MAX_URL_LENGTH, description: 'HTTPS, at a public address.' };
const IGNORED = { optional, description: 'Ignored, so that what GET answered can be sent back.' };

function eventsFault(value: unknown): string | undefined {
  const isKnown = (type: unknown): boolean => EVENT_TYPES.includes(type as EventType);
  return Array.isArray(value) && value.length > 0 && value.every(isKnown)
    ? undefined
    : `must list one or more of: ${EVENT_TYPES.join(', ')}`;
}

function Events(description?: string): PropertyDecorator {
  return Field(
    { optional, description },
    {
      convert: (value) => (Array.isArray(value) ? [...new Set(value)] : value),
      schema: { type: 'array', items: { type: 'string', enum: [...EVENT_TYPES] }, minItems: 1 },
      checks: [Check(eventsFault)],
    },
  );
}

export class NewWebhook implements WebhookInput {
  @Text(URL_FIELD)
  url!: string;

  @Events('Default: all.')
  events?: EventType[];

  @Flag({ optional, description: 'Default: `true`.' })
  enabled?: boolean;
}

export class WholeWebhook extends NewWebhook {
  @Text(IGNORED)
  id?: string;

  @Text({ ...IGNORED, nullable: true })
  disabledReason?: string | null;

  @Text({ ...IGNORED, nullable: true })
  failingSince?: string | null;

  @Text(IGNORED)
  createdAt?: string;
}

export class WebhookChanges implements Partial<WebhookSettings> {
  static readonly isChange = true;

  @Text({ ...URL_FIELD, optional })
  url?: string;

  @Events()
  events?: EventType[];

  @Flag({ optional, description: '`true` also enables one that the service has disabled.' })
  enabled?: boolean;
}

export class DeliveryQuery extends PageQuery implements DeliveryFilter {
  @Choice(DELIVERY_STATUSES, { optional })
  status?: DeliveryStatus;

  @Text({ optional, description: 'The id of a signature, batch or credential.' })
  subjectId?: string;
}
