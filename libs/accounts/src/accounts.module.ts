import { Module } from '@nestjs/common';
import { AccountChanges } from './account-changes.js';
import { ApiKeys } from './api-keys.js';
import { AuditLog } from './audit-log.js';
import { Authenticator } from './authenticator.js';
import { KeySecrets } from './key-secrets.js';
import { Organizations } from './organizations.js';
import { SettingsEditor } from './settings-editor.js';
import { WorkspaceSettings } from './workspace-settings.js';
import { Workspaces } from './workspaces.js';

const shared = [
  AccountChanges,
  ApiKeys,
  AuditLog,
  Authenticator,
  Organizations,
  SettingsEditor,
  Workspaces,
  WorkspaceSettings,
];

@Module({ providers: [...shared, KeySecrets], exports: shared })
export class AccountsModule {}
