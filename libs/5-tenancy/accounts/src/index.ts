export * from './account-changes.js';
export * from './accounts.module.js';
export * from './actor.js';
export type * from './api-key.js';
export * from './api-keys.js';
export type { AuditVerb } from './audit/actions.js';
export { AuditChain } from './audit/audit-chain.js';
export * from './audit/audit-heads.js';
export { AuditNames } from './audit/audit-names.js';
export * from './audit/audit-search.js';
export * from './audit-log.js';
export * from './authenticator.js';
export { type BrandingChanges, Brandings, type ShownBranding } from './brandings.js';
export {
  asOperator,
  type Author,
  type Caller,
  type LimitedCaller,
  type MemberCaller,
  type Reader,
  type Submitter,
} from './caller.js';
export { checkName } from './check-name.js';
export { differences } from './differences.js';
export * from './members/forgotten-passwords.js';
export * from './members/link-acceptance.js';
export * from './members/links.js';
export * from './members/members.js';
export { newTotpSetup, TOTP_SECRET } from './members/second-factor/codes.js';
export * from './members/second-factor/second-factors.js';
export * from './members/sessions.js';
export * from './members/tokens.js';
export type * from './organization.js';
export { ownView } from './organization.js';
export * from './organizations.js';
export { MAX_RETENTION_DAYS, postponeRetention, RETENTION_GRACE_DAYS } from './retention.js';
export * from './secrets-in-view.js';
export * from './resource-quotas.js';
export * from './settings-editor.js';
export { normalDomain } from './sso/domains.js';
export * from './sso/sso-settings.js';
export * from './sso/sso-sign-ins.js';
export * from './suspended.js';
export * from './tiers.js';
export { describeTrustedRoots, MAX_ROOT_BYTES, MAX_TRUSTED_ROOTS } from './trusted-roots.js';
export * from './workspace-settings.js';
export * from './workspaces.js';
export * from './daily-counts.js';
