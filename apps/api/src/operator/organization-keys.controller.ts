import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type ApiKey, ApiKeys, asOperator, type IssuedApiKey, Organizations } from '#accounts';
import type { Page } from '#database';
import { NewApiKeyInput, RevocationQuery } from '../api-keys/api-key.inputs.js';
import { ApiKeyPageSchema, IssuedApiKeySchema } from '../api-keys/api-key.schemas.js';
import { KeyRevocation } from '../api-keys/key-revocation.js';
import { Endpoint } from '../http/endpoint.js';
import { PageQuery } from '../input/page.query.js';

@ApiTags('Operator')
@Controller('admin/v1/organizations/:id/api-keys')
export class OrganizationKeysController {
  constructor(
    private readonly organizations: Organizations,
    private readonly keys: ApiKeys,
    private readonly revocation: KeyRevocation,
  ) {}

  @Post()
  @Endpoint('Issue an API key', { access: 'operator', answers: { 201: IssuedApiKeySchema } })
  issue(@Param('id') id: string, @Body() key: NewApiKeyInput): Promise<IssuedApiKey> {
    return this.keys.create(asOperator(id), key);
  }

  @Get()
  @Endpoint("List the API keys of all an organization's workspaces", {
    access: 'operator',
    answers: { 200: ApiKeyPageSchema },
  })
  async list(@Param('id') id: string, @Query() page: PageQuery): Promise<Page<ApiKey>> {
    const organization = await this.organizations.get(id);
    return this.keys.list(asOperator(organization.id), page);
  }

  @Delete(':keyId')
  @Endpoint('Revoke an API key', { access: 'operator', answers: { 204: null } })
  revoke(
    @Param('id') id: string,
    @Param('keyId') keyId: string,
    @Query() { cancelWaiting }: RevocationQuery,
  ): Promise<void> {
    return this.revocation.revoke(asOperator(id), keyId, cancelWaiting);
  }
}
