import { Body, Controller, Get, Param, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { OperatorCredentials } from '#credentials';
import { type Page, type Precondition } from '#database';
import { CertificateQualifier } from '#trust';
import {
  CredentialPageSchema,
  CredentialSchema,
  type ShownCredential,
} from '../credentials/credential.schemas.js';
import { NewTokenKeyInput, TokenKeyInput } from '../credentials/token-key.inputs.js';
import { Endpoint } from '../http/endpoint.js';
import { IfMatch } from '../http/if-match.js';
import { PageQuery } from '../input/page.query.js';

@ApiTags('Operator')
@Controller('admin/v1/organizations/:id/credentials')
export class OrganizationCredentialsController {
  constructor(
    private readonly credentials: OperatorCredentials,
    private readonly qualifier: CertificateQualifier,
  ) {}

  @Post()
  @Endpoint('Attach a key in an HSM or a key service', {
    access: 'operator',
    answers: { 201: CredentialSchema },
  })
  async attach(@Param('id') id: string, @Body() key: NewTokenKeyInput): Promise<ShownCredential> {
    return this.qualifier.one(await this.credentials.attach(id, key));
  }

  @Get()
  @Endpoint("List an organization's attached credentials", {
    access: 'operator',
    answers: { 200: CredentialPageSchema },
  })
  async list(@Param('id') id: string, @Query() page: PageQuery): Promise<Page<ShownCredential>> {
    return this.qualifier.page(await this.credentials.list(id, page));
  }

  @Get(':credentialId')
  @Endpoint('Get an attached credential', {
    access: 'operator',
    answers: { 200: CredentialSchema },
  })
  async get(
    @Param('id') id: string,
    @Param('credentialId') credentialId: string,
  ): Promise<ShownCredential> {
    return this.qualifier.one(await this.credentials.get(id, credentialId));
  }

  @Put(':credentialId')
  @Endpoint('Renew an attached credential in place', {
    access: 'operator',
    answers: { 200: CredentialSchema },
  })
  async renew(
    @Param('id') id: string,
    @Param('credentialId') credentialId: string,
    @Body() key: TokenKeyInput,
    @IfMatch() precondition: Precondition,
  ): Promise<ShownCredential> {
    return this.qualifier.one(await this.credentials.renew(id, credentialId, key, precondition));
  }
}
