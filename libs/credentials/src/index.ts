export * from './credential-guard.js';
export * from './credential-standings.js';
export type { Credential, CredentialSource } from './credential.js';
export * from './credentials.js';
export * from './credentials.module.js';
export { ExpiryWarnings } from './expiry-warnings.js';
export * from './key-ring.js';
export * from './token-credentials.js';
