import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { IdempotencyModule } from '#idempotency';
import { SignaturesModule } from '#signatures';
import { SigningRequestsModule } from '#signing-requests';
import { TrustModule } from '#trust';
import { VerificationsModule } from '#verifications';
import { WebhooksModule } from '#webhooks';
import { AccountApiModule } from './account/account-api.module.js';
import { BatchesController } from './batches/batches.controller.js';
import { CredentialsController } from './credentials/credentials.controller.js';
import { DocumentsController } from './documents/documents.controller.js';
import { Uploads } from './documents/uploads.js';
import { GateModule } from './http/gate.module.js';
import { HeldListsController } from './operator/held-lists.controller.js';
import { OrganizationCredentialsController } from './operator/organization-credentials.controller.js';
import { SigningController } from './signing/signing.controller.js';
import { SignatureExtensionsController } from './signatures/extensions.controller.js';
import { SignaturesController } from './signatures/signatures.controller.js';
import { RequestTemplatesController } from './signing-requests/request-templates.controller.js';
import { SigningRequestsController } from './signing-requests/signing-requests.controller.js';
import { TemplatesController } from './templates/templates.controller.js';
import { TrustedListsController } from './trusted-lists/trusted-lists.controller.js';
import { BillingController } from './usage/billing.controller.js';
import { UsageReport } from './usage/usage-report.js';
import { UsageController } from './usage/usage.controller.js';
import { VerificationsController } from './verifications/verifications.controller.js';
import { DeliveriesController } from './webhooks/deliveries.controller.js';
import { WebhooksController } from './webhooks/webhooks.controller.js';

@Module({
  imports: [
    AccountApiModule,
    AccountsModule,
    GateModule,
    CredentialsModule,
    DocumentsModule,
    IdempotencyModule,
    SignaturesModule,
    SigningRequestsModule,
    TrustModule,
    VerificationsModule,
    WebhooksModule,
  ],
  controllers: [
    SignaturesController,
    SignatureExtensionsController,
    BatchesController,
    SigningRequestsController,
    RequestTemplatesController,
    DocumentsController,
    VerificationsController,
    TrustedListsController,
    HeldListsController,
    CredentialsController,
    OrganizationCredentialsController,
    SigningController,
    TemplatesController,
    UsageController,
    BillingController,
    WebhooksController,
    DeliveriesController,
  ],
  providers: [Uploads, UsageReport],
})
export class ApiModule {}
