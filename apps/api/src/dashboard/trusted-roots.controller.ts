import { Controller, Get } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { describeTrustedRoots, type MemberCaller, WorkspaceSettings } from '#accounts';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import type { TrustedRoot } from './dashboard-routes.js';

/** Describes the workspace's trusted roots, so that the browser needs no certificate parser. */
@ApiExcludeController()
@Controller('dashboard/api/trusted-roots')
export class TrustedRootsController {
  constructor(private readonly settings: WorkspaceSettings) {}

  @Get()
  @DashboardEndpoint(200, { access: 'member', class: 'read' })
  async list(@TheCaller() caller: MemberCaller): Promise<{ data: TrustedRoot<Date>[] }> {
    const { trustedRoots } = await this.settings.of(caller.workspace.id);
    return { data: await describeTrustedRoots(trustedRoots) };
  }
}
