import { Body, Controller, Delete, Get, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LinkAcceptance, type MemberCaller, Sessions, Workspaces } from '#accounts';
import { SignInThrottle } from '#limits';
import { Mail } from '#mail';
import { BrowserSessions } from '../http/browser-sessions.js';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { PublicAddress } from '../http/public-address.js';
import { clientOf } from './client-address.js';
import type { Link, Session } from './dashboard-routes.js';
import {
  AcceptanceInput,
  LinkInput,
  PasswordChangeInput,
  SignInInput,
} from './dashboard.inputs.js';

@ApiExcludeController()
@Controller('dashboard/api')
export class SessionController {
  constructor(
    private readonly sessions: Sessions,
    private readonly links: LinkAcceptance,
    private readonly workspaces: Workspaces,
    private readonly throttle: SignInThrottle,
    private readonly browser: BrowserSessions,
    private readonly address: PublicAddress,
    private readonly mail: Mail,
  ) {}

  @Post('session')
  @DashboardEndpoint(200, { access: 'visitor' })
  async signIn(
    @Body() signIn: SignInInput,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Session> {
    const client = clientOf(reply.request);
    const known = this.browser.knownMemberId(reply.request);
    const memberId = await this.throttle.signIn(signIn.email, client, known);
    const token = await this.sessions.signIn(signIn, { client, memberId });
    return this.get(await this.browser.begin(reply, token));
  }

  /** Open to every member, because signing out needs its `csrfToken`. */
  @Get('session')
  @DashboardEndpoint(200, {
    access: 'member',
    class: 'read',
    despite: ['suspended', 'second-factor-required'],
  })
  async get(@TheCaller() caller: MemberCaller): Promise<Session> {
    const { id, email, name, role } = caller.actor;
    return {
      member: { id, email, name, role },
      organization: caller.organization,
      isSuspended: caller.suspended,
      lacksSecondFactor: caller.lacksSecondFactor ?? false,
      workspaces: await this.workspaces.names(caller),
      signInMethod: caller.actor.signInMethod,
      csrfToken: this.browser.csrfTokenOf(caller),
      publicUrl: this.address.origin,
      mail: this.mail.destination,
    };
  }

  /** Uses visitor access, so that a member who is rate limited or suspended can still sign out. */
  @Delete('session')
  @DashboardEndpoint(204, { access: 'visitor' })
  async signOut(@Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    await this.sessions.signOut(await this.browser.identify(reply.request));
    this.browser.end(reply);
  }

  @Post('password')
  @DashboardEndpoint(204, { access: 'member', class: 'write' })
  async changePassword(
    @TheCaller() caller: MemberCaller,
    @Body() { currentPassword, newPassword }: PasswordChangeInput,
  ): Promise<void> {
    await this.throttle.passwordChange(caller.actor.id);
    await this.sessions.changePassword(caller, currentPassword, newPassword);
  }

  @Post('links/inspect')
  @DashboardEndpoint(200, { access: 'visitor' })
  async inspect(@Body() { token }: LinkInput, @Req() request: FastifyRequest): Promise<Link> {
    await this.throttle.link(clientOf(request));
    return this.links.inspect(token);
  }

  @Post('links/accept')
  @DashboardEndpoint(200, { access: 'visitor' })
  async accept(
    @Body() acceptance: AcceptanceInput,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Session> {
    await this.throttle.link(clientOf(reply.request));
    return this.get(await this.browser.begin(reply, await this.links.accept(acceptance)));
  }
}
