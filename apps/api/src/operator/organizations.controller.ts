import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { z } from 'zod';
import {
  Links,
  type NewOrganization,
  type Organization,
  Organizations,
  SecondFactors,
} from '#accounts';
import { type Page, type Precondition, Tier } from '#database';
import { StorageUse } from '#documents';
import { Endpoint } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PublicAddress } from '../http/public-address.js';
import { PageQuery } from '../input/page.query.js';
import { component, pageOf } from '../openapi/answers.js';
import {
  NewOrganizationInput,
  OrganizationChangesInput,
  OwnerLinkInput,
} from './organization.inputs.js';

type WithUse<Shown> = Shown & { storageBytes: number };

const organizationFields = {
  id: z.string(),
  name: z.string(),
  tier: z.enum(Tier),
  suspended: z.boolean(),
  requireSecondFactor: z.boolean(),
  limits: z.record(z.string(), z.int()).describe("The operator's overrides."),
  effectiveLimits: z.record(z.string(), z.int()),
  storageBytes: z.int().describe('What counts against the limit `storage-bytes` now.'),
  createdAt: z.date(),
};

const OrganizationSchema = component('ManagedOrganization', z.object(organizationFields));

const NewOrganizationSchema = component(
  'NewOrganization',
  z.object({
    ...organizationFields,
    workspaceId: z.string(),
    apiKey: z.object({ id: z.string(), secret: z.string().describe('Shown once.') }),
    ownerInviteUrl: z.string().optional().describe('With `ownerEmail`. Shown once.'),
  }),
);

const OwnerLinkSchema = component(
  'OwnerLink',
  z.object({
    kind: z.enum(['invitation', 'reset']),
    url: z.string().describe('Shown once, and works once.'),
    expiresAt: z.date(),
  }),
);

@ApiTags('Operator')
@Controller('admin/v1/organizations')
export class OrganizationsController {
  constructor(
    private readonly organizations: Organizations,
    private readonly links: Links,
    private readonly factors: SecondFactors,
    private readonly address: PublicAddress,
    private readonly storage: StorageUse,
  ) {}

  @Post()
  @Endpoint('Create an organization, with a workspace and an admin key', {
    access: 'operator',
    answers: { 201: NewOrganizationSchema },
  })
  async create(
    @Body() organization: NewOrganizationInput,
  ): Promise<WithUse<NewOrganization> & { ownerInviteUrl?: string }> {
    const { ownerInviteToken: token, ...created } = await this.organizations.create(organization);
    return { ...created, storageBytes: 0, ownerInviteUrl: token && this.address.linkTo(token) };
  }

  @Post(':id/owner-links')
  @Endpoint('Let an owner into the dashboard', {
    description: 'A reset link if the address is an owner already, and else an invitation.',
    access: 'operator',
    answers: { 201: OwnerLinkSchema },
  })
  async issueOwnerLink(
    @Param('id') id: string,
    @Body() { email }: OwnerLinkInput,
  ): Promise<{ kind: string; url: string; expiresAt: Date }> {
    const { kind, token, expiresAt } = await this.links.forOwner(id, email);
    return { kind, url: this.address.linkTo(token), expiresAt };
  }

  @Post(':id/second-factor-resets')
  @Endpoint("Remove an owner's second factor", {
    description: 'For an owner who has lost the app and the recovery codes. Ends their sessions.',
    access: 'operator',
    answers: { 204: null },
  })
  resetSecondFactor(@Param('id') id: string, @Body() { email }: OwnerLinkInput): Promise<void> {
    return this.factors.resetOwner(id, email);
  }

  @Get()
  @Endpoint('List organizations', {
    access: 'operator',
    answers: { 200: pageOf(OrganizationSchema) },
  })
  async list(@Query() request: PageQuery): Promise<Page<WithUse<Organization>>> {
    const page = await this.organizations.list(request);
    return { ...page, data: await Promise.all(page.data.map((each) => this.withUse(each))) };
  }

  @Get(':id')
  @Endpoint('Get an organization', { access: 'operator', answers: { 200: OrganizationSchema } })
  async get(@Param('id') id: string): Promise<WithUse<Organization>> {
    return this.withUse(await this.organizations.get(id));
  }

  @Patch(':id')
  @Endpoint('Change an organization', { access: 'operator', answers: { 200: OrganizationSchema } })
  async change(
    @Param('id') id: string,
    @Body() changes: OrganizationChangesInput,
    @IfMatch() precondition: Precondition,
  ): Promise<WithUse<Organization>> {
    return this.withUse(await this.organizations.change(id, changes, precondition));
  }

  @Delete(':id')
  @Endpoint('Erase an organization', {
    description: 'Its keys end at once, and a worker erases its data. This cannot be undone.',
    access: 'operator',
    answers: { 204: null },
  })
  delete(@Param('id') id: string): Promise<void> {
    return this.organizations.delete(id);
  }

  private async withUse(organization: Organization): Promise<WithUse<Organization>> {
    return { ...organization, storageBytes: await this.storage.bytesOf(organization.id) };
  }
}
