import { Injectable } from '@nestjs/common';
import { type DailyCounts, Organizations, type Period } from '#accounts';
import type { Tier } from '#database';
import { StorageUse } from '#documents';
import { SignatureUsage } from '#signatures';
import { RequestUsage } from '#signing-requests';
import { VerificationUsage } from '#verifications';
import { periodOf, type PeriodQuery } from './period.query.js';

interface Counts {
  signatures: number;
  verifications: number;
  signingRequests: number;
}

export interface Usage extends Period, Counts {
  days: (Counts & { date: string })[];
}

export interface BillingUsage extends Period {
  data: (Counts & { organizationId: string; name: string; tier: Tier; storageBytes: number })[];
}

/** Combines the usage counts that each kind of work keeps. */
@Injectable()
export class UsageReport {
  constructor(
    private readonly signatures: SignatureUsage,
    private readonly verifications: VerificationUsage,
    private readonly requests: RequestUsage,
    private readonly organizations: Organizations,
    private readonly storage: StorageUse,
  ) {}

  async of(organizationId: string, asked: PeriodQuery): Promise<Usage> {
    const { dates, ...period } = periodOf(asked);
    const countsOf = await this.read((kind) => kind.byDay(organizationId, period));
    const days = dates.map((date) => ({ date, ...countsOf(date) }));
    const total = (kind: keyof Counts): number => days.reduce((sum, day) => sum + day[kind], 0);
    return {
      ...period,
      signatures: total('signatures'),
      verifications: total('verifications'),
      signingRequests: total('signingRequests'),
      days,
    };
  }

  /** Every organization, and each deleted one that has usage in the period. */
  async ofAll(asked: PeriodQuery): Promise<BillingUsage> {
    const { from, to } = periodOf(asked);
    const countsOf = await this.read((kind) => kind.byOrganization({ from, to }));
    const stored = await this.storage.byOrganization();
    const data = (await this.organizations.everCreated()).flatMap(({ id, name, tier, deleted }) => {
      const counts = countsOf(id);
      if (deleted && !Object.values(counts).some(Boolean)) return [];
      const storageBytes = deleted ? 0 : (stored.get(id) ?? 0);
      return { organizationId: id, name, tier, ...counts, storageBytes };
    });
    return { from, to, data };
  }

  private async read(
    sums: (kind: DailyCounts) => Promise<Map<string, number>>,
  ): Promise<(key: string) => Counts> {
    const signatures = await sums(this.signatures);
    const verifications = await sums(this.verifications);
    const requests = await sums(this.requests);
    return (key) => ({
      signatures: signatures.get(key) ?? 0,
      verifications: verifications.get(key) ?? 0,
      signingRequests: requests.get(key) ?? 0,
    });
  }
}
