import { Injectable } from '@nestjs/common';
import { type Caller, DailyCounts } from '#accounts';
import { Database, type Sql } from '#database';
import { MonthUsedUp } from './signature-errors.js';

/** One unit for each `DONE` signature, on the day that it ended. */
@Injectable()
export class SignatureUsage extends DailyCounts {
  constructor(database: Database) {
    super(database, 'usage_counts', 'signatures');
  }

  /** What counts against `signatures-month` now. */
  async thisMonth(organizationId: string, sql: Sql = this.database): Promise<number> {
    const [row] = await sql.query<{ used: number }>(
      'SELECT used_in_month($1, queue_now()) AS used',
      [organizationId],
    );
    return row!.used;
  }

  /** For work whose signatures no limit will refuse later. It reserves nothing. */
  async assertRoom(sql: Sql, { organization, limits }: Caller): Promise<void> {
    const limit = limits['signatures-month'];
    if (limit !== undefined && (await this.thisMonth(organization.id, sql)) >= limit) {
      throw new MonthUsedUp(limit);
    }
  }
}
