import { z } from 'zod';
import { EVENT_TYPES } from '#events';
import {
  ATTEMPT_ERRORS,
  DELIVERY_STATUSES,
  DISABLED_REASONS,
  TEST_EVENT,
  type Webhook,
  type WebhookDelivery,
  type WebhookWithSecret,
} from '#webhooks';
import { component, pageOf } from '../openapi/answers.js';

const fields = {
  id: z.string(),
  url: z.string(),
  events: z.array(z.enum(EVENT_TYPES)),
  enabled: z.boolean(),
  disabledReason: z
    .enum(DISABLED_REASONS)
    .nullable()
    .describe('`gone` after a 410, and `failing` after 72 hours of nothing but failure.'),
  failingSince: z.date().nullable().describe('The first failure since the last success.'),
  createdAt: z.date(),
};

export const WebhookSchema = component<Webhook>('Webhook', z.object(fields));
export const WebhookPageSchema = pageOf(WebhookSchema);
export const WebhookWithSecretSchema = component<WebhookWithSecret>(
  'WebhookWithSecret',
  z.object({ ...fields, secret: z.string().describe('`whsec_…`. Shown once.') }),
);

const attempt = z.object({
  at: z.date(),
  durationMs: z.int(),
  responseStatus: z.int().nullable(),
  error: z.enum(ATTEMPT_ERRORS).nullable(),
});

export const DeliverySchema = component<WebhookDelivery>(
  'WebhookDelivery',
  z.object({
    id: z.string(),
    webhookId: z.string().nullable(),
    callbackUrl: z.string().nullable(),
    eventId: z.string().describe('The `webhook-id` of every attempt.'),
    type: z.enum([...EVENT_TYPES, TEST_EVENT]),
    subjectId: z.string(),
    status: z.enum(DELIVERY_STATUSES),
    attempts: z.array(attempt).describe('The last 50, oldest first.'),
    nextAttemptAt: z.date().nullable().describe('Set while it waits for a retry.'),
    createdAt: z.date(),
  }),
);
export const DeliveryPageSchema = pageOf(DeliverySchema);
