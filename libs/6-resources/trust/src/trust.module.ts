import { Module } from '@nestjs/common';
import { TrustTables } from './trust-tables.js';

@Module({ providers: [TrustTables] })
export class TrustModule {}
