import { Module } from '@nestjs/common';
import { AccountsModule } from '#accounts';
import { Gate } from './gate.js';

@Module({ imports: [AccountsModule], providers: [Gate] })
export class GateModule {}
