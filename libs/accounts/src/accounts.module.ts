import { Module } from '@nestjs/common';
import { ApiKeys } from './api-keys.js';
import { Authenticator } from './authenticator.js';
import { Organizations } from './organizations.js';
import { WorkspaceSettings } from './workspace-settings.js';

const providers = [ApiKeys, Authenticator, Organizations, WorkspaceSettings];

@Module({ providers, exports: providers })
export class AccountsModule {}
