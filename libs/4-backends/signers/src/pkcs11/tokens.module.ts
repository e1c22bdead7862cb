import { Module } from '@nestjs/common';
import { Config } from '#config';
import { PinTrials } from './pin-trials.js';
import { checkTokenSetup, Tokens } from './tokens.js';

@Module({
  providers: [
    PinTrials,
    Tokens,
    { provide: checkTokenSetup, useFactory: checkTokenSetup, inject: [Config] },
  ],
  exports: [Tokens],
})
export class TokensModule {}
