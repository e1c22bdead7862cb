import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { type ApiKey, ApiKeys, type Caller, type IssuedApiKey } from '#accounts';
import { type Page, type Precondition } from '#database';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PageQuery } from '../input/page.query.js';
import { ApiKeyChangesInput, NewApiKeyInput, RevocationQuery } from './api-key.inputs.js';
import { ApiKeyPageSchema, ApiKeySchema, IssuedApiKeySchema } from './api-key.schemas.js';
import { KeyRevocation } from './key-revocation.js';

@Controller('v1/api-keys')
export class ApiKeysController {
  constructor(
    private readonly keys: ApiKeys,
    private readonly revocation: KeyRevocation,
  ) {}

  @Post()
  @Endpoint('Create an API key', {
    access: 'admin',
    class: 'write',
    answers: { 201: IssuedApiKeySchema },
  })
  create(@TheCaller() caller: Caller, @Body() key: NewApiKeyInput): Promise<IssuedApiKey> {
    return this.keys.create(caller, key);
  }

  @Get()
  @Endpoint('List API keys', { access: 'key', class: 'read', answers: { 200: ApiKeyPageSchema } })
  list(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<ApiKey>> {
    return this.keys.list(caller, page);
  }

  @Get(':id')
  @Endpoint('Get an API key', { access: 'key', class: 'read', answers: { 200: ApiKeySchema } })
  get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<ApiKey> {
    return this.keys.get(caller, id);
  }

  @Patch(':id')
  @Endpoint('Change an API key', {
    access: 'admin',
    class: 'write',
    answers: { 200: ApiKeySchema },
  })
  change(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: ApiKeyChangesInput,
    @IfMatch() precondition: Precondition,
  ): Promise<ApiKey> {
    return this.keys.change(caller, id, changes, precondition);
  }

  @Post(':id/regenerate')
  @Endpoint('Give an API key a new secret', {
    description: 'The old secret works for 24 hours more. Both count against the same limits.',
    access: 'admin',
    class: 'key-regenerate',
    answers: { 200: IssuedApiKeySchema },
  })
  regenerate(@TheCaller() caller: Caller, @Param('id') id: string): Promise<IssuedApiKey> {
    return this.keys.regenerate(caller, id);
  }

  @Post(':id/expire')
  @Endpoint("End an API key's old secrets now", {
    access: 'admin',
    class: 'key-expire',
    answers: { 200: ApiKeySchema },
  })
  expire(@TheCaller() caller: Caller, @Param('id') id: string): Promise<ApiKey> {
    return this.keys.expire(caller, id);
  }

  @Delete(':id')
  @Endpoint('Delete an API key', {
    description: 'Never rate-limited.',
    access: 'admin',
    class: 'unlimited',
    answers: { 204: null },
  })
  delete(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Query() { cancelWaiting }: RevocationQuery,
  ): Promise<void> {
    return this.revocation.revokeOwn(caller, id, cancelWaiting);
  }
}
