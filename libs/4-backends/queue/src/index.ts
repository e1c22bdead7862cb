export * from './completion-notices.js';
export * from './processors.js';
export * from './queue.module.js';
export * from './signing-jobs.js';
