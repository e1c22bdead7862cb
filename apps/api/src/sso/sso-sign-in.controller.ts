import { Body, Controller, Get, Post, Query, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type MemberCaller, SsoSignIns, ssoUrls } from '#accounts';
import { SignInThrottle } from '#limits';
import { clientOf } from '../dashboard/client-address.js';
import type { SsoAddresses, SsoOffer } from '../dashboard/dashboard-routes.js';
import { BrowserSessions } from '../http/browser-sessions.js';
import { DashboardEndpoint, TheCaller } from '../http/endpoint.js';
import { PublicAddress } from '../http/public-address.js';
import { SsoAnswerInput, SsoStartInput } from './sso.inputs.js';

/**
 * The provider sends the browser back to a page of the dashboard, which posts the answer here. That
 * request is same-origin, so every cookie can stay `SameSite=Strict`.
 */
@ApiExcludeController()
@Controller('dashboard/api/sso')
export class SsoSignInController {
  constructor(
    private readonly signIns: SsoSignIns,
    private readonly throttle: SignInThrottle,
    private readonly browser: BrowserSessions,
    private readonly address: PublicAddress,
  ) {}

  @Get()
  @DashboardEndpoint(200, { access: 'visitor' })
  async describe(@Query() query: SsoStartInput, @Req() request: FastifyRequest): Promise<SsoOffer> {
    await this.throttle.sso(clientOf(request));
    return this.signIns.describe(query.organizationId);
  }

  /** The provider asks for the redirect address before there is a setting to hold it. */
  @Get('addresses')
  @DashboardEndpoint(200, { access: 'member', class: 'read' })
  addresses(@TheCaller() { organization }: MemberCaller): SsoAddresses {
    return ssoUrls(this.address.origin, organization.id);
  }

  @Post('start')
  @DashboardEndpoint(200, { access: 'visitor' })
  async start(
    @Body() { organizationId }: SsoStartInput,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<{ url: string }> {
    await this.throttle.sso(clientOf(reply.request));
    return this.begin(reply, organizationId);
  }

  @Post('test')
  @DashboardEndpoint(200, { access: 'manager', class: 'write' })
  test(
    @TheCaller() { organization, actor }: MemberCaller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<{ url: string }> {
    return this.begin(reply, organization.id, actor.sessionHash);
  }

  @Post('finish')
  @DashboardEndpoint(204, { access: 'visitor' })
  async finish(
    @Body() { organizationId, query, ...proof }: SsoAnswerInput,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    await this.throttle.sso(clientOf(reply.request));
    const attempt = this.browser.ssoAttemptOf(reply.request);
    const heard = await this.signIns.hear(organizationId, this.address.origin, { query, attempt });
    // Goes out with a refusal, so that the browser can come again with a password or a code.
    this.browser.keepSsoAttempt(reply, heard);
    if (proof.password) await this.throttle.ssoApproval(organizationId);
    const token = await this.signIns.finish(organizationId, heard, proof);
    this.browser.keepSsoAttempt(reply, '');
    await this.browser.begin(reply, token);
  }

  private async begin(
    reply: FastifyReply,
    organizationId: string,
    sessionHash?: string,
  ): Promise<{ url: string }> {
    const { origin } = this.address;
    const { url, attempt } = await this.signIns.begin(organizationId, origin, sessionHash);
    this.browser.keepSsoAttempt(reply, attempt);
    return { url };
  }
}
