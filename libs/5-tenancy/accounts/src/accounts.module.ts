import { Module } from '@nestjs/common';
import { PicturesModule } from '#pictures';
import { AccountTables } from './account-tables.js';
import { AccountChanges } from './account-changes.js';
import { ApiKeys } from './api-keys.js';
import { AuditChain } from './audit/audit-chain.js';
import { AuditHeads } from './audit/audit-heads.js';
import { AuditNames } from './audit/audit-names.js';
import { AuditSearch } from './audit/audit-search.js';
import { AuditLog } from './audit-log.js';
import { Authenticator } from './authenticator.js';
import { Brandings } from './brandings.js';
import { KeySecrets } from './key-secrets.js';
import { ForgottenPasswords } from './members/forgotten-passwords.js';
import { LinkAcceptance } from './members/link-acceptance.js';
import { Links } from './members/links.js';
import { Members } from './members/members.js';
import { Passwords } from './members/passwords.js';
import { CodeCheck } from './members/second-factor/code-check.js';
import { SecondFactors } from './members/second-factor/second-factors.js';
import { Sessions } from './members/sessions.js';
import { Tokens } from './members/tokens.js';
import { Organizations } from './organizations.js';
import { SettingsEditor } from './settings-editor.js';
import { Providers } from './sso/providers.js';
import { SsoMembers } from './sso/sso-members.js';
import { SsoSettings } from './sso/sso-settings.js';
import { SsoSignIns } from './sso/sso-sign-ins.js';
import { WorkspaceSettings } from './workspace-settings.js';
import { Workspaces } from './workspaces.js';

const shared = [
  AccountChanges,
  ApiKeys,
  AuditChain,
  AuditHeads,
  AuditLog,
  AuditNames,
  AuditSearch,
  Authenticator,
  Brandings,
  ForgottenPasswords,
  LinkAcceptance,
  Links,
  Members,
  Organizations,
  SecondFactors,
  Sessions,
  SettingsEditor,
  SsoSettings,
  SsoSignIns,
  Tokens,
  Workspaces,
  WorkspaceSettings,
];

@Module({
  imports: [PicturesModule],
  providers: [...shared, AccountTables, CodeCheck, KeySecrets, Passwords, Providers, SsoMembers],
  exports: shared,
})
export class AccountsModule {}
