import type { Database, Sql } from '#database';

/** UTC days as `YYYY-MM-DD`. It includes both ends. */
export interface Period {
  from: string;
  to: string;
}

export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

/** One kind of usage, in a table of counts by organization and UTC day. No erasure lowers it. */
export abstract class DailyCounts {
  protected constructor(
    protected readonly database: Database,
    private readonly table: string,
    private readonly column: string,
  ) {}

  byDay(organizationId: string, { from, to }: Period): Promise<Map<string, number>> {
    const where = 'day BETWEEN $1 AND $2 AND organization_id = $3';
    return this.sums("to_char(day, 'YYYY-MM-DD')", where, [from, to, organizationId]);
  }

  byOrganization({ from, to }: Period): Promise<Map<string, number>> {
    return this.sums('organization_id', 'day BETWEEN $1 AND $2', [from, to]);
  }

  private async sums(key: string, where: string, values: string[]): Promise<Map<string, number>> {
    const rows = await this.database.queryUnprepared<{ key: string; sum: number }>(
      `SELECT ${key} AS key, sum(${this.column})::float8 FROM ${this.table} WHERE ${where} GROUP BY 1`,
      values,
    );
    return new Map(rows.map((row) => [row.key, row.sum]));
  }

  /** For a table with one row a day. That row stays locked until the commit. */
  protected async addOne(tx: Sql, organizationId: string, at: Date): Promise<void> {
    await tx.query(
      `INSERT INTO ${this.table} AS c (organization_id, day, ${this.column}) VALUES ($1, $2, 1)
       ON CONFLICT (organization_id, day) DO UPDATE SET ${this.column} = c.${this.column} + 1`,
      [organizationId, dayOf(at)],
    );
  }
}
