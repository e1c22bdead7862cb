export type * from './signing-key.js';
export * from './software-key.js';
export * from './signer-errors.js';
