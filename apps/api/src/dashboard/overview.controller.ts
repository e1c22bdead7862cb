import { Controller, Get, Param } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { ApiKeys, type MemberCaller } from '#accounts';
import { LimitUses } from '#limits';
import { QueueView } from '#signatures';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { unlessRedisIsAway } from '../http/request-limits.js';
import type { Lane, LimitUse, Overview, Waiting } from './dashboard-routes.js';

const LOOK = { access: 'member', class: 'read' } as const;
/** Bounds what one look costs Redis. */
const MAX_KEYS = 500;
const BACKLOGS = { interactive: 'backlog', bulk: 'bulk-backlog' } as const;

@ApiExcludeController()
@Controller('dashboard/api')
export class OverviewController {
  constructor(
    private readonly queue: QueueView,
    private readonly keys: ApiKeys,
    private readonly uses: LimitUses,
  ) {}

  @Get('overview')
  @DashboardEndpoint(200, LOOK)
  async get(@TheCaller() caller: MemberCaller): Promise<Overview> {
    const lanes = await this.queue.lanesOf(caller.organization.id);
    const windows = await this.uses
      .of(caller, await this.keys.names(caller, MAX_KEYS))
      .catch(unlessRedisIsAway);
    return { lanes, limits: [...(windows ?? []), ...backlogUses(caller, lanes)] };
  }

  @Get('signatures/:id/waiting')
  @DashboardEndpoint(200, LOOK)
  waiting(@TheCaller() caller: MemberCaller, @Param('id') id: string): Promise<Waiting> {
    return this.queue.whyWaiting(caller.workspace.id, id);
  }
}

function backlogUses({ limits }: MemberCaller, lanes: Lane[]): LimitUse[] {
  return Object.entries(BACKLOGS).flatMap(([priority, name]) => {
    const own = lanes.filter((lane) => lane.priority === priority);
    const oldest = Math.max(0, ...own.map((lane) => lane.oldestAgeSeconds ?? 0));
    return [
      { name, limit: limits[name], used: own.reduce((sum, lane) => sum + lane.waiting, 0) },
      { name: `${name}-age`, limit: limits[`${name}-age`], used: oldest },
    ];
  });
}
