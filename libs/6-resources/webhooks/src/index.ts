export * from './deliveries.js';
export {
  ATTEMPT_ERRORS,
  DELIVERY_STATUSES,
  type DeliveryStatus,
  type WebhookDelivery,
} from './delivery.js';
export * from './send/dispatcher.js';
export * from './webhook-erasure.js';
export type * from './webhook.js';
export { DISABLED_REASONS, MAX_WEBHOOKS, TEST_EVENT } from './webhook.js';
export * from './webhooks.js';
export * from './webhooks.module.js';
