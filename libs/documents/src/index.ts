export * from './blobs.js';
export * from './documents.js';
export * from './documents.module.js';
export * from './size-limits.js';
export type * from './stored-file.js';
