export * from './completion-notices.js';
export * from './queue.module.js';
export * from './signing-jobs.js';
export * from './signing-processor.js';
