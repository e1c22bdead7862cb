export * from './limit-uses.js';
export * from './limits.module.js';
export * from './open-calls.js';
export { policiesFor, type Policy } from './policies.js';
export { RateLimiter } from './rate-limiter.js';
export * from './sign-in-throttle.js';
export type { LimitStatus, Refusal, WindowStatus } from './limit-status.js';
