import { Injectable } from '@nestjs/common';
import { InvalidField } from '#errors';
import { SignatureUsage } from '#signatures';
import { VerificationUsage } from '#verifications';

const DAY_MS = 86_400_000;
const MAX_DAYS = 1000;

interface Counts {
  signatures: number;
  verifications: number;
}

export interface Usage extends Counts {
  from: string;
  to: string;
  days: (Counts & { date: string })[];
}

const dayOf = (time: Date): string => time.toISOString().slice(0, 10);

/** Combines the usage counts that each kind of work keeps. */
@Injectable()
export class UsageReport {
  constructor(
    private readonly signatures: SignatureUsage,
    private readonly verifications: VerificationUsage,
  ) {}

  /** By UTC day, both ends included. `to` defaults to today, and `from` to the start of its month. */
  async of(organizationId: string, asked: { from?: Date; to?: Date }): Promise<Usage> {
    const to = dayOf(asked.to ?? new Date(Math.max(Date.now(), asked.from?.getTime() ?? 0)));
    const from = asked.from ? dayOf(asked.from) : `${to.slice(0, 8)}01`;
    const period = { from: new Date(from), to: new Date(to) };
    const length = (period.to.getTime() - period.from.getTime()) / DAY_MS + 1;
    if (!(length >= 1 && length <= MAX_DAYS)) {
      throw new InvalidField('from', `must be on or before "to", by less than ${MAX_DAYS} days`);
    }

    const signatures = await this.signatures.byDay(organizationId, period);
    const verifications = await this.verifications.byDay(organizationId, period);
    const days = Array.from({ length }, (_, index) => {
      const date = dayOf(new Date(period.from.getTime() + index * DAY_MS));
      return {
        date,
        signatures: signatures.get(date) ?? 0,
        verifications: verifications.get(date) ?? 0,
      };
    });
    const total = (kind: keyof Counts): number => days.reduce((sum, day) => sum + day[kind], 0);
    return {
      from,
      to,
      signatures: total('signatures'),
      verifications: total('verifications'),
      days,
    };
  }
}
