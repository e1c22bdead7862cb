import { Module } from '@nestjs/common';
import { IdempotencyTables } from './idempotency-tables.js';
import { IdempotencyRecords } from './idempotency-records.js';
import { Idempotency } from './idempotency.js';

const providers = [Idempotency, IdempotencyRecords];

@Module({ providers: [...providers, IdempotencyTables], exports: providers })
export class IdempotencyModule {}
