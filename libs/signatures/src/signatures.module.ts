import { Module } from '@nestjs/common';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { AdmissionStore } from './admit/admission-store.js';
import { Admissions } from './admit/admissions.js';
import { OutcomeWaiter } from './admit/outcome-waiter.js';
import { Submissions } from './admit/submissions.js';
import { SignatureRecords } from './records/signature-records.js';
import { SignedFiles } from './records/signed-files.js';
import { Backlog } from './schedule/backlog.js';
import { ExpiryLoop } from './schedule/expiry-loop.js';
import { Scheduler } from './schedule/scheduler.js';
import { SignerStates } from './schedule/signer-states.js';
import { Slots } from './schedule/slots.js';
import { Leases } from './sign/leases.js';
import { SignatureMaker } from './sign/signature-maker.js';
import { SigningJob } from './sign/signing-job.js';
import { Signatures } from './signatures.js';

const exported = [
  Leases,
  Scheduler,
  Signatures,
  SignedFiles,
  SignerStates,
  SigningJob,
  Submissions,
];

@Module({
  imports: [CredentialsModule, DocumentsModule],
  providers: [
    ...exported,
    AdmissionStore,
    Admissions,
    Backlog,
    ExpiryLoop,
    OutcomeWaiter,
    SignatureMaker,
    SignatureRecords,
    Slots,
  ],
  exports: exported,
})
export class SignaturesModule {}
