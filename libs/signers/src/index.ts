export type * from './signing-key.js';
export * from './software-key.js';
