import { Injectable } from '@nestjs/common';
import { type Caller, DailyCounts } from '#accounts';
import { Batcher, Database, type Sql } from '#database';
import { MonthUsedUp } from './signature-errors.js';

/** One unit for each `DONE` signature, on the day that it ended. */
@Injectable()
export class SignatureUsage extends DailyCounts {
  private readonly reads = new Batcher((ids: string[]) => usedInMonth(this.database, ids));

  constructor(database: Database) {
    super(database, 'usage_counts', 'signatures');
  }

  /** What counts against `signatures-month` now. */
  thisMonth(organizationId: string): Promise<number> {
    return this.reads.add(organizationId, { owner: organizationId });
  }

  /** For work whose signatures no limit will refuse later. It reserves nothing. */
  async assertRoom(sql: Sql, { organization, limits }: Caller): Promise<void> {
    const limit = limits['signatures-month'];
    if (limit !== undefined && (await usedInMonth(sql, [organization.id]))[0]! >= limit) {
      throw new MonthUsedUp(limit);
    }
  }
}

async function usedInMonth(sql: Sql, organizationIds: string[]): Promise<number[]> {
  const rows = await sql.query<{ used: number }>(
    // The subquery hides the list's length. Postgres would plan each short batch afresh.
    'SELECT used_in_month(id, queue_now()) AS used FROM unnest((SELECT $1::text[])) id',
    [organizationIds],
  );
  return rows.map(({ used }) => used);
}
