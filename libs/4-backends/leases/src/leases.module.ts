import { Module } from '@nestjs/common';
import { LeasedWork } from './leased-work.js';

@Module({ providers: [LeasedWork], exports: [LeasedWork] })
export class LeasesModule {}
