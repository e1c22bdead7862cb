import { Body, Controller, Get, Patch, Put } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, Organizations, type OwnOrganization, ownView } from '#accounts';
import { type Precondition, Tier } from '#database';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { component } from '../openapi/answers.js';
import { OwnOrganizationChangesInput, OwnOrganizationInput } from './organization.inputs.js';

const OrganizationSchema = component<OwnOrganization>(
  'Organization',
  z.object({
    id: z.string(),
    name: z.string(),
    tier: z.enum(Tier),
    limits: z.record(z.string(), z.int()).describe('Those in effect. The operator sets them.'),
    requireSecondFactor: z.boolean().describe('For members. An owner sets it in the dashboard.'),
    createdAt: z.date(),
  }),
);
const answers = { 200: OrganizationSchema };

@Controller('v1/organization')
export class OrganizationController {
  constructor(private readonly organizations: Organizations) {}

  @Get()
  @Endpoint('Get your organization', { access: 'key', class: 'read', answers })
  async get(@TheCaller() caller: Caller): Promise<OwnOrganization> {
    return ownView(await this.organizations.get(caller.organization.id));
  }

  @Put()
  @Endpoint('Replace your organization', { access: 'admin', class: 'write', answers })
  replace(
    @TheCaller() caller: Caller,
    @Body() organization: OwnOrganizationInput,
    @IfMatch() precondition: Precondition,
  ): Promise<OwnOrganization> {
    return this.organizations.changeOwn(caller, organization, precondition);
  }

  @Patch()
  @Endpoint('Change your organization', { access: 'admin', class: 'write', answers })
  change(
    @TheCaller() caller: Caller,
    @Body() changes: OwnOrganizationChangesInput,
    @IfMatch() precondition: Precondition,
  ): Promise<OwnOrganization> {
    return this.organizations.changeOwn(caller, changes, precondition);
  }
}
