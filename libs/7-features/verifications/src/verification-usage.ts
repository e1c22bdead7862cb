import { Injectable } from '@nestjs/common';
import { Database, type Sql } from '#database';

/** One unit for each verification, whatever its verdict. Erasing it leaves the count. */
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

  /** By `YYYY-MM-DD`. Days are UTC, and both ends count. */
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
