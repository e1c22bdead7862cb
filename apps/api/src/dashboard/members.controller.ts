import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Links, type MemberCaller, Members } from '#accounts';
import { mapPage, type Page, type Precondition } from '#database';
import { Mail } from '#mail';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PublicAddress } from '../http/public-address.js';
import { PageQuery } from '../input/page.query.js';
import type { Invitation, IssuedLink, Member, OpenInvitation } from './dashboard-routes.js';
import { InvitationInput, RoleInput } from './dashboard.inputs.js';

const LOOK = { access: 'member', class: 'read' } as const;
const MANAGE = { access: 'manager', class: 'write' } as const;

@ApiExcludeController()
@Controller('dashboard/api')
export class MembersController {
  constructor(
    private readonly members: Members,
    private readonly links: Links,
    private readonly address: PublicAddress,
    private readonly mail: Mail,
  ) {}

  @Get('members')
  @DashboardEndpoint(200, LOOK)
  list(@TheCaller() caller: MemberCaller, @Query() page: PageQuery): Promise<Page<Member<Date>>> {
    return this.members.list(caller, page);
  }

  @Get('members/:id')
  @DashboardEndpoint(200, LOOK)
  get(@TheCaller() caller: MemberCaller, @Param('id') id: string): Promise<Member<Date>> {
    return this.members.get(caller, id);
  }

  @Patch('members/:id')
  @DashboardEndpoint(200, MANAGE)
  changeRole(
    @TheCaller() caller: MemberCaller,
    @Param('id') id: string,
    @Body() { role }: RoleInput,
    @IfMatch() precondition: Precondition,
  ): Promise<Member<Date>> {
    return this.members.changeRole(caller, id, role, precondition);
  }

  @Delete('members/:id')
  @DashboardEndpoint(204, MANAGE)
  remove(@TheCaller() caller: MemberCaller, @Param('id') id: string): Promise<void> {
    return this.members.remove(caller, id);
  }

  @Post('members/:id/reset-link')
  @DashboardEndpoint(201, MANAGE)
  async issueResetLink(
    @TheCaller() caller: MemberCaller,
    @Param('id') id: string,
  ): Promise<IssuedLink<Date>> {
    const { token, expiresAt } = await this.members.issueResetLink(caller, id);
    return { url: this.address.linkTo(token), expiresAt };
  }

  @Get('invitations')
  @DashboardEndpoint(200, LOOK)
  async listInvitations(
    @TheCaller() caller: MemberCaller,
    @Query() page: PageQuery,
  ): Promise<Page<OpenInvitation<Date>>> {
    const open = await this.links.listInvitations(caller, page);
    const errors = await this.mail.errorsAbout(open.data.map(({ id }) => id));
    return mapPage(open, (each) => ({ ...each, deliveryError: errors.get(each.id) ?? null }));
  }

  @Post('invitations')
  @DashboardEndpoint(201, MANAGE)
  async invite(
    @TheCaller() caller: MemberCaller,
    @Body() invitee: InvitationInput,
  ): Promise<Invitation<Date> & IssuedLink<Date>> {
    const { id, email, role, createdAt, expiresAt, token } = await this.links.invite(
      caller,
      invitee,
    );
    return { id, email, role, createdAt, expiresAt, url: this.address.linkTo(token) };
  }

  @Delete('invitations/:id')
  @DashboardEndpoint(204, MANAGE)
  withdraw(@TheCaller() caller: MemberCaller, @Param('id') id: string): Promise<void> {
    return this.links.withdrawInvitation(caller, id);
  }
}
