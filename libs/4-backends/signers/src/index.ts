export {
  isOperatorKind,
  OPERATOR_KINDS,
  providerOf,
  SIGNER_KINDS,
  SIGNER_LIST,
  type TenantKeySource,
} from './providers.js';
export { BUILT_IN_SIGNER } from './signer-entry.js';
export * from './signer-errors.js';
export type { KeyDescription, OperatorKeySource, StoredKey } from './signer-provider.js';
export { Signers } from './signers.js';
export { SignersModule } from './signers.module.js';
export type * from './signing-key.js';
export { diagnoseSigner, NO_PIN_RECORD } from './diagnose-signer.js';
export { GRANT_KEPT_FOR } from './csc/oauth-grants.js';
