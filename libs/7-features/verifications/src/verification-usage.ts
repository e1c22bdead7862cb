import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '#database';

/**
 * Each verification counts as one unit, whatever its verdict. Erasing it does not reduce the count.
 */
@Injectable()
export class VerificationUsage {
  constructor(private readonly database: Database) {}

  async count(tx: Sql, organizationId: string, at: Date): Promise<void> {
    await tx.query(
      `INSERT INTO verification_counts AS c (organization_id, day, verifications)
       VALUES ($1, $2, 1)
       ON CONFLICT (organization_id, day) DO UPDATE SET verifications = c.verifications + 1`,
      [organizationId, dayOf(at)],
    );
  }

  /** Keyed by `YYYY-MM-DD`. Days are in UTC, and the range includes both ends. */
  async byDay(
    organizationId: string,
    { from, to }: { from: Date; to: Date },
  ): Promise<Map<string, number>> {
    const days = await this.database.prisma.verificationCount.findMany({
      where: { organizationId, day: { gte: from, lte: to } },
    });
    return new Map(days.map(({ day, verifications }) => [dayOf(day), verifications]));
  }
}

function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}
