export * from './event-types.js';
export * from './events.module.js';
export * from './outbox.js';
