import { Injectable } from '@nestjs/common';
import { Database } from '#database';

/** Days are in UTC, and the range includes both ends. */
export interface Period {
  from: Date;
  to: Date;
}

@Injectable()
export class SignatureUsage {
  constructor(private readonly database: Database) {}

  /** One unit for each `DONE` signature, by `YYYY-MM-DD`. */
  async byDay(organizationId: string, { from, to }: Period): Promise<Map<string, number>> {
    const days = await this.database.prisma.usageCount.groupBy({
      by: 'day',
      where: { organizationId, day: { gte: from, lte: to } },
      _sum: { signatures: true },
    });
    return new Map(
      days.map(({ day, _sum }) => [day.toISOString().slice(0, 10), _sum.signatures ?? 0]),
    );
  }
}
