import { Injectable } from '@nestjs/common';
import { type Caller, DailyCounts } from '#accounts';
import { Database, type Sql } from '#database';
import { SignatureUsage } from '#signatures';

/** One unit for each request, on the day that it was sent. */
@Injectable()
export class RequestUsage extends DailyCounts {
  constructor(
    database: Database,
    private readonly signatures: SignatureUsage,
  ) {
    super(database, 'signing_request_counts', 'requests');
  }

  /** Refuses once `signatures-month` is used up: what people complete later is always signed. */
  async count(tx: Sql, caller: Caller, sentAt: Date): Promise<void> {
    await this.signatures.assertRoom(tx, caller);
    await this.addOne(tx, caller.organization.id, sentAt);
  }
}
