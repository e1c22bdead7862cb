import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { SignaturesModule } from '#signatures';
import { ApiKeysController } from '../api-keys/api-keys.controller.js';
import { KeyRevocation } from '../api-keys/key-revocation.js';
import { AuditEventsController } from '../audit-events/audit-events.controller.js';
import { GateModule } from '../http/gate.module.js';
import { MeController } from '../me/me.controller.js';
import { OrganizationKeysController } from '../operator/organization-keys.controller.js';
import { OrganizationsController } from '../operator/organizations.controller.js';
import { SignersController } from '../operator/signers.controller.js';
import { OrganizationController } from '../organization/organization.controller.js';
import { SettingsController } from '../settings/settings.controller.js';
import { SsoController } from '../sso/sso.controller.js';
import { WorkspacesController } from '../workspaces/workspaces.controller.js';

@Module({
  imports: [AccountsModule, CredentialsModule, DocumentsModule, GateModule, SignaturesModule],
  controllers: [
    MeController,
    OrganizationController,
    SsoController,
    WorkspacesController,
    SettingsController,
    ApiKeysController,
    AuditEventsController,
    OrganizationsController,
    OrganizationKeysController,
    SignersController,
  ],
  providers: [KeyRevocation],
})
export class AccountApiModule {}
