import { Controller, Get, Param } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { ApiKeys, type MemberCaller } from '#accounts';
import { StorageUse } from '#documents';
import { LimitUses } from '#limits';
import { type BacklogUse, QueueView } from '#signatures';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { unlessRedisIsAway } from '../http/request-limits.js';
import type { LimitUse, Overview, Waiting } from './dashboard-routes.js';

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
  ) {}

  @Get('overview')
  @DashboardEndpoint(200, LOOK)
  async get(@TheCaller() caller: MemberCaller): Promise<Overview> {
    const lanes = await this.queue.lanesOf(caller.organization.id);
    const backlogs = await this.queue.backlogsOf(caller.organization.id);
    const windows = await this.uses
      .of(caller, await this.keys.names(caller, MAX_KEYS))
      .catch(unlessRedisIsAway);
    const used = await this.storage.bytesOf(caller.organization.id);
    const storage = { name: 'storage-bytes', limit: caller.limits['storage-bytes'], used };
    return { lanes, limits: [...(windows ?? []), ...backlogUses(caller, backlogs), storage] };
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
