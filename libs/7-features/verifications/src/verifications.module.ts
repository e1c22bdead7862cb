import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialsModule } from '#credentials';
import { DocumentsModule } from '#documents';
import { IdempotencyModule } from '#idempotency';
import { TrustModule } from '#trust';
import { VerificationTables } from './verification-tables.js';
import { Examiner } from './examiner.js';
import { ReportFiles } from './report/report-files.js';
import { VerificationRecords } from './verification-records.js';
import { VerificationTurns } from './verification-turns.js';
import { VerificationUsage } from './verification-usage.js';
import { Verifier } from './verifier.js';

const exported = [ReportFiles, VerificationRecords, VerificationUsage, Verifier];

@Module({
  imports: [AccountsModule, CredentialsModule, DocumentsModule, IdempotencyModule, TrustModule],
  providers: [...exported, Examiner, VerificationTables, VerificationTurns],
  exports: exported,
})
export class VerificationsModule {}
