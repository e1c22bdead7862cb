import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { type MemberCaller, newTotpSetup, SecondFactors } from '#accounts';
import { SignInThrottle } from '#limits';
import { DashboardEndpoint, type Hindrance, TheCaller } from '../http/endpoint.js';
import type { RecoveryCodes, SecondFactor, TotpSetup } from './dashboard-routes.js';
import { ConfirmationInput, DemandInput, EnrolmentInput } from './dashboard.inputs.js';

const OWN = { access: 'member', class: 'write' } as const;
const MANAGE = { access: 'manager', class: 'write' } as const;
const despite: Hindrance[] = ['second-factor-required'];

@ApiExcludeController()
@Controller('dashboard/api')
export class SecondFactorController {
  constructor(
    private readonly factors: SecondFactors,
    private readonly throttle: SignInThrottle,
  ) {}

  @Get('second-factor')
  @DashboardEndpoint(200, { access: 'member', class: 'read', despite })
  get(@TheCaller() caller: MemberCaller): Promise<SecondFactor<Date>> {
    return this.factors.stateOf(caller);
  }

  /** Stores nothing. The secret comes back with its first code. */
  @Post('second-factor/setup')
  @DashboardEndpoint(200, { ...OWN, despite })
  setUp(@TheCaller() { actor, organization }: MemberCaller): TotpSetup {
    return newTotpSetup(actor.email, organization.name);
  }

  @Post('second-factor/enable')
  @DashboardEndpoint(200, { ...OWN, despite })
  async enable(
    @TheCaller() caller: MemberCaller,
    @Body() enrolment: EnrolmentInput,
  ): Promise<RecoveryCodes> {
    await this.throttle.secondFactorChange(caller.actor.id);
    return { recoveryCodes: await this.factors.enable(caller, enrolment) };
  }

  @Post('second-factor/recovery-codes')
  @DashboardEndpoint(200, OWN)
  async replaceRecoveryCodes(
    @TheCaller() caller: MemberCaller,
    @Body() { password }: ConfirmationInput,
  ): Promise<RecoveryCodes> {
    await this.throttle.secondFactorChange(caller.actor.id);
    return { recoveryCodes: await this.factors.replaceRecoveryCodes(caller, password) };
  }

  @Post('second-factor/disable')
  @DashboardEndpoint(204, OWN)
  async disable(
    @TheCaller() caller: MemberCaller,
    @Body() { password }: ConfirmationInput,
  ): Promise<void> {
    await this.throttle.secondFactorChange(caller.actor.id);
    await this.factors.disable(caller, password);
  }

  @Post('second-factor/demand')
  @DashboardEndpoint(204, MANAGE)
  async demand(
    @TheCaller() caller: MemberCaller,
    @Body() { password, isRequired }: DemandInput,
  ): Promise<void> {
    await this.throttle.secondFactorChange(caller.actor.id);
    await this.factors.setRequired(caller, password, isRequired);
  }

  @Post('members/:id/second-factor-reset')
  @DashboardEndpoint(204, MANAGE)
  async reset(
    @TheCaller() caller: MemberCaller,
    @Param('id') id: string,
    @Body() { password }: ConfirmationInput,
  ): Promise<void> {
    await this.throttle.secondFactorChange(caller.actor.id);
    await this.factors.reset(caller, password, id);
  }
}
