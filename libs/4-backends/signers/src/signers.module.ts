import { Module } from '@nestjs/common';
import { CscProviders } from './csc/csc-providers.js';

@Module({ providers: [CscProviders], exports: [CscProviders] })
export class SignersModule {}
