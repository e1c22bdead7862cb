export * from './accounts.module.js';
export * from './api-keys.js';
export * from './authenticator.js';
export type * from './caller.js';
export * from './organizations.js';
export * from './tiers.js';
export * from './workspace-settings.js';
