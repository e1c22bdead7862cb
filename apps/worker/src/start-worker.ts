import { Module } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { AccountsModule } from '#accounts';
import type { Config } from '#config';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { EventsModule } from '#events';
import { type RunningService, serve } from '#http-server';
import { IdempotencyModule } from '#idempotency';
import { MailModule } from '#mail';
import { QueueModule, signingProcessor } from '#queue';
import { SignaturesModule, SigningJob } from '#signatures';
import { SignersModule } from '#signers';
import { SigningRequestsModule } from '#signing-requests';
import { TrustModule } from '#trust';
import { VerificationsModule } from '#verifications';
import { WebhooksModule } from '#webhooks';
import { AuditLoop } from './audit-loop.js';
import { DeliveryLoop } from './delivery-loop.js';
import { ErasureLoop } from './erasure-loop.js';
import { LeaseLoop } from './lease-loop.js';
import { LevelLoop } from './level-loop.js';
import { MailLoop } from './mail-loop.js';
import { OutboxLoop } from './outbox-loop.js';
import { ProbeLoop } from './probe-loop.js';
import { PurgeLoop } from './purge-loop.js';
import { RequestLoop } from './request-loop.js';
import { RetentionLoop } from './retention-loop.js';
import { RevocationLoop } from './revocation-loop.js';
import { SlotLoop } from './slot-loop.js';
import { TableRegistry } from './table-registry.js';
import { TrustedListLoop } from './trusted-list-loop.js';

@Module({
  imports: [
    AccountsModule,
    CredentialsModule,
    DiscoveryModule,
    DocumentsModule,
    EventsModule,
    IdempotencyModule,
    MailModule,
    SignaturesModule,
    SignersModule,
    SigningRequestsModule,
    TrustModule,
    VerificationsModule,
    WebhooksModule,
  ],
  providers: [
    AuditLoop,
    DeliveryLoop,
    ErasureLoop,
    LeaseLoop,
    LevelLoop,
    MailLoop,
    OutboxLoop,
    ProbeLoop,
    PurgeLoop,
    RequestLoop,
    RetentionLoop,
    RevocationLoop,
    SlotLoop,
    TableRegistry,
    TrustedListLoop,
  ],
})
export class WorkerModule {}

export function startWorker(config: Config): Promise<RunningService> {
  return serve(config, {
    module: WorkerModule,
    imports: [QueueModule.forRoot(config)],
    providers: config.signers.map((signer) => signingProcessor(signer, SigningJob)),
  });
}
