export * from './blob-parameters.js';
export * from './blobs.js';
export { StorageUnavailable } from './bucket.js';
export * from './documents.js';
export * from './documents.module.js';
export * from './loose-objects.js';
export * from './size-limits.js';
export * from './storage-use.js';
export type * from './stored-file.js';
