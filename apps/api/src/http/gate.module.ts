import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { LimitsModule } from '#limits';
import { Gate } from './gate.js';
import { RequestLimits } from './request-limits.js';

@Module({ imports: [AccountsModule, LimitsModule], providers: [Gate, RequestLimits] })
export class GateModule {}
