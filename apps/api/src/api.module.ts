import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { CredentialsModule } from '#credentials';
import { SignaturesModule } from '#signatures';
import { CredentialsController } from './credentials/credentials.controller.js';
import { Gate } from './http/gate.js';
import { MeController } from './me/me.controller.js';
import { OrganizationsController } from './operator/organizations.controller.js';
import { SignaturesController } from './signatures/signatures.controller.js';
import { SubmissionAnswers } from './signatures/submission-answers.js';

@Module({
  imports: [AccountsModule, CredentialsModule, SignaturesModule],
  controllers: [SignaturesController, CredentialsController, MeController, OrganizationsController],
  providers: [Gate, SubmissionAnswers],
})
export class ApiModule {}
