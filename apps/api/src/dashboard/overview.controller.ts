import { Controller, Get, Param } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { ApiKeys, type MemberCaller, quotaUses } from '#accounts';
import { Database } from '#database';
import { StorageUse } from '#documents';
import { LimitUses } from '#limits';
import { type BacklogUse, QueueView, SignatureUsage } from '#signatures';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { unlessRedisIsAway } from '../http/request-limits.js';
import type { LimitUse, Overview, QuotaUse, Waiting } from './dashboard-routes.js';

const LOOK = { access: 'member', class: 'read' } as const;
/** Limits the Redis work that one overview request causes. */
const MAX_KEYS = 500;
const BACKLOGS = { interactive: 'backlog', bulk: 'bulk-backlog' } as const;

@ApiExcludeController()
@Controller('dashboard/api')
export class OverviewController {
  constructor(
    private readonly queue: QueueView,
    private readonly keys: ApiKeys,
    private readonly uses: LimitUses,
    private readonly storage: StorageUse,
    private readonly usage: SignatureUsage,
    private readonly database: Database,
  ) {}

  @Get('overview')
  @DashboardEndpoint(200, LOOK)
  async get(@TheCaller() caller: MemberCaller): Promise<Overview> {
    const lanes = await this.queue.lanesOf(caller.organization.id);
    const backlogs = await this.queue.backlogsOf(caller.organization.id);
    const windows = await this.uses
      .of(caller, await this.keys.names(caller, MAX_KEYS))
      .catch(unlessRedisIsAway);
    return { lanes, limits: [...(windows ?? []), ...backlogUses(caller, backlogs)] };
  }

  /** Apart from the overview, which is refreshed far more often. */
  @Get('quotas')
  @DashboardEndpoint(200, LOOK)
  async quotas(@TheCaller() caller: MemberCaller): Promise<QuotaUse[]> {
    const { organization, limits } = caller;
    const stored = await this.storage.bytesOf(organization.id);
    const signed = await this.usage.thisMonth(organization.id);
    return [
      { name: 'storage-bytes', limit: limits['storage-bytes'], used: stored },
      { name: 'signatures-month', limit: limits['signatures-month'] ?? null, used: signed },
      ...(await quotaUses(this.database.prisma, caller)),
    ];
  }

  @Get('signatures/:id/waiting')
  @DashboardEndpoint(200, LOOK)
  waiting(@TheCaller() caller: MemberCaller, @Param('id') id: string): Promise<Waiting> {
    return this.queue.whyWaiting(caller.workspace.id, id);
  }
}

function backlogUses({ limits }: MemberCaller, backlogs: BacklogUse[]): LimitUse[] {
  return backlogs.flatMap(({ priority, count, ageSeconds }) => {
    const name = BACKLOGS[priority];
    return [
      { name, limit: limits[name], used: count },
      { name: `${name}-age`, limit: limits[`${name}-age`], used: ageSeconds },
    ];
  });
}
