import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, type Sso, SSO_ROLES, SsoSettings } from '#accounts';
import type { Precondition } from '#database';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PublicAddress } from '../http/public-address.js';
import { component } from '../openapi/answers.js';
import { SsoInput } from './sso.inputs.js';

const SsoSchema = component<Sso>(
  'Sso',
  z.object({
    issuer: z.string(),
    clientId: z.string(),
    domains: z.array(z.string()),
    defaultRole: z.enum(SSO_ROLES),
    required: z.boolean(),
    approved: z
      .boolean()
      .describe(
        'Until an owner approves the provider, it signs in no owner without their password.',
      ),
    redirectUri: z.string().describe('Register it with the provider.'),
    signInUrl: z.string().describe('Where your people sign in.'),
  }),
);
const answers = { 200: SsoSchema };

@Controller('v1/organization/sso')
export class SsoController {
  constructor(
    private readonly settings: SsoSettings,
    private readonly address: PublicAddress,
  ) {}

  @Get()
  @Endpoint('Get the single sign-on setting', { access: 'key', class: 'read', answers })
  get(@TheCaller() caller: Caller): Promise<Sso> {
    return this.settings.get(caller, this.address.origin);
  }

  @Put()
  @Endpoint('Set up single sign-on', {
    access: 'admin',
    class: 'write',
    description: 'A new issuer, client or secret is tried at the provider before it is stored.',
    answers,
  })
  replace(
    @TheCaller() caller: Caller,
    @Body() sso: SsoInput,
    @IfMatch() precondition: Precondition,
  ): Promise<Sso> {
    return this.settings.replace(caller, sso, this.address.origin, precondition);
  }

  @Delete()
  @Endpoint('Turn single sign-on off', { access: 'admin', class: 'write', answers: { 204: null } })
  delete(@TheCaller() caller: Caller): Promise<void> {
    return this.settings.delete(caller);
  }
}
