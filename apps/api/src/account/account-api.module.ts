import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { SignaturesModule } from '#signatures';
import { ApiKeysController } from '../api-keys/api-keys.controller.js';
import { MeController } from '../me/me.controller.js';
import { OrganizationsController } from '../operator/organizations.controller.js';
import { SignersController } from '../operator/signers.controller.js';

@Module({
  imports: [AccountsModule, SignaturesModule],
  controllers: [MeController, ApiKeysController, OrganizationsController, SignersController],
})
export class AccountApiModule {}
