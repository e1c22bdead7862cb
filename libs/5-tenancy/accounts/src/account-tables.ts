import { OwnsTables } from '#database';

@OwnsTables({
  workspaces: { isTenant: true },
  organizations: { isTenant: true },
  deleted_organizations: { keptForBilling: true },
  api_keys: { goesWith: 'workspaces' },
  brandings: { goesWith: 'workspaces' },
  api_key_secrets: { goesWith: 'api_keys' },
  audit_events: { erasedWith: 'organization' },
  links: { erasedWith: 'organization' },
  members: { erasedWith: 'organization' },
  sessions: { goesWith: 'members' },
  sso_settings: { erasedWith: 'organization' },
  sso_identities: { erasedWith: 'organization' },
  removed_members: { erasedWith: 'organization' },

  // The tables of the libraries below this one, which know no tenants.
  _prisma_migrations: { notTenantData: 'The migrations that have been applied.' },
  database_functions: { notTenantData: 'The function files that have been applied.' },
  database_version: { notTenantData: 'Which releases can use this database.' },
  installation_secrets: { notTenantData: "The installation's own secrets." },
  master_keys: { notTenantData: "The ids of the installation's master keys." },
  write_probes: { notTenantData: 'Trial writes of the health check. It is always empty.' },
  oauth_grants: { erasedWith: 'organization' },
  pin_trials: { notTenantData: "Keyed hashes that keep the operator's tokens from locking." },
})
export class AccountTables {}
