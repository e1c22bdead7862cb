import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { DocumentsModule } from '#documents';
import { LimitsModule } from '#limits';
import { MailModule } from '#mail';
import { SignaturesModule } from '#signatures';
import { GateModule } from '../http/gate.module.js';
import { SsoSignInController } from '../sso/sso-sign-in.controller.js';
import { AppFilesController } from './app-files.controller.js';
import { InboxController } from './inbox.controller.js';
import { MembersController } from './members.controller.js';
import { OverviewController } from './overview.controller.js';
import { PasswordResetController } from './password-reset.controller.js';
import { ResourcesController } from './resources.controller.js';
import { RetentionForecastController } from './retention-forecast.controller.js';
import { SandboxLinkController } from './sandbox-link.controller.js';
import { SecondFactorController } from './second-factor.controller.js';
import { SessionController } from './session.controller.js';
import { StampPreviewController } from './stamp-preview.controller.js';
import { TrustedRootsController } from './trusted-roots.controller.js';

@Module({
  imports: [
    AccountsModule,
    DocumentsModule,
    GateModule,
    LimitsModule,
    MailModule,
    SignaturesModule,
  ],
  controllers: [
    AppFilesController,
    SessionController,
    SsoSignInController,
    SecondFactorController,
    PasswordResetController,
    InboxController,
    MembersController,
    OverviewController,
    ResourcesController,
    RetentionForecastController,
    StampPreviewController,
    TrustedRootsController,
    SandboxLinkController,
  ],
})
export class DashboardModule {}
