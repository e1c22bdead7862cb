import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { IdempotencyModule } from '#idempotency';
import { SignaturesModule } from '#signatures';
import { ApiKeysController } from './api-keys/api-keys.controller.js';
import { BatchesController } from './batches/batches.controller.js';
import { CredentialsController } from './credentials/credentials.controller.js';
import { DocumentsController } from './documents/documents.controller.js';
import { Uploads } from './documents/uploads.js';
import { Gate } from './http/gate.js';
import { MeController } from './me/me.controller.js';
import { OrganizationsController } from './operator/organizations.controller.js';
import { SignersController } from './operator/signers.controller.js';
import { SignaturesController } from './signatures/signatures.controller.js';
import { UsageReport } from './usage/usage-report.js';
import { UsageController } from './usage/usage.controller.js';

@Module({
  imports: [
    AccountsModule,
    CredentialsModule,
    DocumentsModule,
    IdempotencyModule,
    SignaturesModule,
  ],
  controllers: [
    SignaturesController,
    BatchesController,
    DocumentsController,
    CredentialsController,
    MeController,
    UsageController,
    ApiKeysController,
    OrganizationsController,
    SignersController,
  ],
  providers: [Gate, Uploads, UsageReport],
})
export class ApiModule {}
