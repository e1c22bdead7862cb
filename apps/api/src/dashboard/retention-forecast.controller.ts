import { Controller, Get, Query } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { MAX_RETENTION_DAYS, type MemberCaller, WorkspaceSettings } from '#accounts';
import { Database } from '#database';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { Integer } from '../input/fields.js';
import type { Erasure, RetentionForecast } from './dashboard-routes.js';

/** Counting stops here, so that it is quick on any history. */
const MAX_COUNT = 100_000;
const DAY_MS = 86_400_000;

/** Database functions `(workspace id, cutoff, limit)`. */
const COUNTERS: Record<Erasure['kind'], string> = {
  signatures: 'count_old_signatures',
  uploads: 'count_old_documents',
  verifications: 'count_old_verifications',
  signingRequests: 'count_old_signing_requests',
};

class ForecastQuery {
  @Integer(1, MAX_RETENTION_DAYS, { optional: true })
  retentionDays?: number;

  @Integer(1, MAX_RETENTION_DAYS, { optional: true })
  signingRequestRetentionDays?: number;
}

/** Says what new retentions would erase, of all that is stored now. It changes nothing. */
@ApiExcludeController()
@Controller('dashboard/api/retention-forecast')
export class RetentionForecastController {
  constructor(
    private readonly settings: WorkspaceSettings,
    private readonly database: Database,
  ) {}

  @Get()
  @DashboardEndpoint(200, { access: 'manager', class: 'read' })
  async get(
    @TheCaller() { workspace: { id } }: MemberCaller,
    @Query() days: ForecastQuery,
  ): Promise<RetentionForecast<Date>> {
    const times = await this.settings.effectiveTimes(id, days);
    return {
      documents: await this.lossOf(id, days.retentionDays, times.retentionEffectiveAt, [
        'signatures',
        'uploads',
        'verifications',
      ]),
      requests: await this.lossOf(
        id,
        days.signingRequestRetentionDays,
        times.signingRequestRetentionEffectiveAt,
        ['signingRequests'],
      ),
    };
  }

  private async lossOf(
    workspaceId: string,
    days: number | undefined,
    effectiveAt: Date | null | undefined,
    kinds: Erasure['kind'][],
  ): Promise<RetentionForecast<Date>['documents']> {
    if (!days || !effectiveAt) return null;
    const cutoff = new Date(effectiveAt.getTime() - days * DAY_MS);
    const erasures: Erasure[] = [];
    for (const kind of kinds) {
      const [{ count }] = (await this.database.query(
        `SELECT ${COUNTERS[kind]}($1, $2, $3) AS count`,
        [workspaceId, cutoff, MAX_COUNT + 1],
      )) as [{ count: number }];
      erasures.push({ kind, count: Math.min(count, MAX_COUNT), isMore: count > MAX_COUNT });
    }
    return { days, effectiveAt, erasures };
  }
}
