import { Module } from '@nestjs/common';
import { IdempotencyRecords } from './idempotency-records.js';
import { Idempotency } from './idempotency.js';

const providers = [Idempotency, IdempotencyRecords];

@Module({ providers, exports: providers })
export class IdempotencyModule {}
