export * from './report/report-files.js';
export type * from './verification.js';
export * from './verification-records.js';
export * from './verification-usage.js';
export * from './verifications.module.js';
export * from './verifier.js';
