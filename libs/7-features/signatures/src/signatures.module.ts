import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { IdempotencyModule } from '#idempotency';
import { LeasesModule } from '#leases';
import { PicturesModule } from '#pictures';
import { SignersModule } from '#signers';
import { TrustModule } from '#trust';
import { AdmissionStore } from './admit/admission-store.js';
import { Admissions } from './admit/admissions.js';
import { CodeAdmissions } from './admit/code-admissions.js';
import { CodeHandover } from './admit/code-handover.js';
import { Bundles } from './admit/bundles.js';
import { DocumentIntake } from './admit/document-intake.js';
import { OutcomeWaiter } from './admit/outcome-waiter.js';
import { EncryptedOptions } from './admit/encrypted-options.js';
import { Submissions } from './admit/submissions.js';
import { StampChecks } from './admit/stamp-checks.js';
import { TemplateReader } from './admit/template-reader.js';
import { Batches } from './batches.js';
import { ExtensionAdmissions } from './extend/extension-admissions.js';
import { ExtensionWork } from './extend/extension-work.js';
import { AuthorityPauses } from './levels/authority-pauses.js';
import { LevelAttempt } from './levels/level-attempt.js';
import { LevelChecks } from './levels/level-checks.js';
import { LevelExpiry } from './levels/level-expiry.js';
import { LevelRaiser } from './levels/level-raiser.js';
import { LevelWork } from './levels/level-work.js';
import { SignedValues } from './levels/signed-values.js';
import { TimestampAuthority } from './levels/timestamp-authority.js';
import { QueueMetrics } from './queue-metrics.js';
import { QueueView } from './queue-view.js';
import { BatchFiles } from './records/batch-files.js';
import { SignatureLists } from './records/signature-lists.js';
import { SignatureRecords } from './records/signature-records.js';
import { SignedFiles } from './records/signed-files.js';
import { ExpiredSignatures } from './retry/expired-signatures.js';
import { KeptOptions } from './retry/kept-options.js';
import { Readmission } from './retry/readmission.js';
import { Retries } from './retry/retries.js';
import { Backlog } from './schedule/backlog.js';
import { Cancellations } from './schedule/cancellations.js';
import { ExpiryLoop } from './schedule/expiry-loop.js';
import { Scheduler } from './schedule/scheduler.js';
import { SignerHealth } from './schedule/signer-health.js';
import { SignerStates } from './schedule/signer-states.js';
import { Slots } from './schedule/slots.js';
import { KeyUse } from './sign/key-use.js';
import { Leases } from './sign/leases.js';
import { SignatureMaker } from './sign/signature-maker.js';
import { SigningJob } from './sign/signing-job.js';
import { SigningTelemetry } from './sign/signing-telemetry.js';
import { ServiceSignatures } from './service-signatures.js';
import { SignatureTables } from './signature-tables.js';
import { Signatures } from './signatures.js';
import { SignerControls } from './signer-controls.js';
import { StampPreviews } from './stamp-previews.js';
import { TemplatePictures } from './template-pictures.js';
import { Templates } from './templates.js';
import { SignatureUsage } from './usage.js';
import { WorkspaceDefaults } from './workspace-defaults.js';

const forApi = [
  Batches,
  BatchFiles,
  LevelChecks,
  QueueView,
  Retries,
  Signatures,
  SignatureUsage,
  SignedFiles,
  SignerControls,
  StampPreviews,
  Submissions,
  Templates,
];
const forWorker = [
  Leases,
  LevelWork,
  Scheduler,
  ServiceSignatures,
  SignerHealth,
  SignerStates,
  SigningJob,
];

@Module({
  imports: [
    AccountsModule,
    CredentialsModule,
    DocumentsModule,
    IdempotencyModule,
    LeasesModule,
    PicturesModule,
    SignersModule,
    TrustModule,
  ],
  providers: [
    ...forApi,
    ...forWorker,
    AdmissionStore,
    Admissions,
    AuthorityPauses,
    Backlog,
    Cancellations,
    CodeAdmissions,
    CodeHandover,
    Bundles,
    DocumentIntake,
    ExpiredSignatures,
    ExpiryLoop,
    ExtensionAdmissions,
    ExtensionWork,
    KeptOptions,
    KeyUse,
    LevelAttempt,
    LevelExpiry,
    LevelRaiser,
    OutcomeWaiter,
    QueueMetrics,
    Readmission,
    EncryptedOptions,
    SignatureLists,
    SignatureMaker,
    SignatureRecords,
    SignatureTables,
    SignedValues,
    SigningTelemetry,
    Slots,
    StampChecks,
    TemplatePictures,
    TemplateReader,
    TimestampAuthority,
    WorkspaceDefaults,
  ],
  exports: [...forApi, ...forWorker],
})
export class SignaturesModule {}
