import { Module } from '@nestjs/common';
import { Config } from '#config';
import { checkSignerSetup, Signers } from './signers.js';

@Module({
  providers: [
    Signers,
    { provide: checkSignerSetup, useFactory: checkSignerSetup, inject: [Config] },
  ],
  exports: [Signers],
})
export class SignersModule {}
