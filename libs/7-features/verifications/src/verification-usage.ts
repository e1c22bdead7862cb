import { Injectable } from '@nestjs/common';
import { DailyCounts } from '#accounts';
import { Database, type Sql } from '#database';

/** One unit for each verification, whatever its verdict. */
@Injectable()
export class VerificationUsage extends DailyCounts {
  constructor(database: Database) {
    super(database, 'verification_counts', 'verifications');
  }

  count(tx: Sql, organizationId: string, at: Date): Promise<void> {
    return this.addOne(tx, organizationId, at);
  }
}
