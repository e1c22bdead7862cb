import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { EventsModule } from '#events';
import { IdempotencyModule } from '#idempotency';
import { LeasesModule } from '#leases';
import { MailModule } from '#mail';
import { PicturesModule } from '#pictures';
import { SignaturesModule } from '#signatures';
import { Letters } from './letters/letters.js';
import { Advance } from './progress/advance.js';
import { EvidenceFiles } from './progress/evidence-files.js';
import { RequestWork } from './progress/request-work.js';
import { SigningOutcomes } from './progress/signing-outcomes.js';
import { Signings } from './progress/signings.js';
import { EntryChecks } from './recipient/entry-checks.js';
import { RecipientActs } from './recipient/recipient-acts.js';
import { RecipientCodes } from './recipient/recipient-codes.js';
import { RecipientLinks } from './recipient/recipient-links.js';
import { RecipientSessions } from './recipient/recipient-sessions.js';
import { RequestMetrics } from './progress/request-metrics.js';
import { RequestSteps } from './progress/request-steps.js';
import { PdfTasks } from './sender/pdf-tasks.js';
import { PlanWriter } from './sender/plan-writer.js';
import { RequestFiles } from './sender/request-files.js';
import { RequestPlanner } from './sender/request-planner.js';
import { RequestRecipients } from './sender/request-recipients.js';
import { RequestReferences } from './sender/request-references.js';
import { SendingChecks } from './sender/sending-checks.js';
import { SigningRequests } from './sender/signing-requests.js';
import { RequestTables } from './store/request-tables.js';
import { RequestTerms } from './store/request-terms.js';
import { RequestStore } from './store/request-store.js';
import { Timeline } from './store/timeline.js';
import { RecipientTokens } from './store/tokens.js';
import { RequestReader } from './sender/request-reader.js';
import { RequestUsage } from './sender/request-usage.js';
import { RequestTemplates } from './templates/request-templates.js';
import { TemplatePlanner } from './templates/template-planner.js';

const store = [RecipientTokens, RequestStore, RequestTables, RequestTerms, Timeline];
const planning = [PlanWriter, RequestPlanner, RequestReferences, SendingChecks, TemplatePlanner];
const forSenders = [
  PdfTasks,
  RequestFiles,
  RequestRecipients,
  RequestTemplates,
  RequestUsage,
  SigningRequests,
  RequestReader,
];
const forRecipients = [RecipientActs, RecipientCodes, RecipientLinks, RecipientSessions];
const progress = [
  Advance,
  EvidenceFiles,
  Letters,
  RequestMetrics,
  RequestSteps,
  RequestWork,
  SigningOutcomes,
  Signings,
];

@Module({
  imports: [
    AccountsModule,
    CredentialsModule,
    DocumentsModule,
    EventsModule,
    IdempotencyModule,
    LeasesModule,
    MailModule,
    PicturesModule,
    SignaturesModule,
  ],
  providers: [...store, ...planning, ...forSenders, ...forRecipients, EntryChecks, ...progress],
  exports: [...forSenders, ...forRecipients, RequestWork],
})
export class SigningRequestsModule {}
