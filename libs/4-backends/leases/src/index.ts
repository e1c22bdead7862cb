export * from './leased-work.js';
export * from './leases.module.js';
export type { WorkLease } from './work-leases.js';
export type { WorkPolicy } from './work-policy.js';
export type { WorkRunner } from './work-runner.js';
