import { Injectable } from '@nestjs/common';
import { DailyCounts } from '#accounts';
import { Database } from '#database';

/** One unit for each verification, whatever its verdict. */
@Injectable()
export class VerificationUsage extends DailyCounts {
  constructor(database: Database) {
    super(database, 'verification_counts', 'verifications');
  }
}
