export type * from './signing-key.js';
export * from './software-key.js';
export * from './signer-errors.js';
export type { CscAccess, CscDescription, CscSecret } from './csc/csc-credential.js';
export { CscProvider } from './csc/csc-provider.js';
export { CscProviders } from './csc/csc-providers.js';
export { SignersModule } from './signers.module.js';
