export * from './limits.module.js';
export * from './open-calls.js';
export { policiesOf, type Policy } from './policies.js';
export * from './rate-limiter.js';
export type { Refusal, Standing, WindowStanding } from './standing.js';
