import { Body, Controller, Delete, Get, Param, Post, Put, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Caller } from '#accounts';
import { Credentials, type CredentialSource } from '#credentials';
import { type Page, type Precondition } from '#database';
import type { IdempotentCall } from '#idempotency';
import { CertificateQualifier } from '#trust';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Idempotent, markReplay, TheCall } from '../http/idempotent-call.js';
import { IfMatch } from '../http/if-match.js';
import { PageQuery } from '../input/page.query.js';
import { component } from '../openapi/answers.js';
import { CredentialBody, NewCredential, RenewedCredential } from './credential.inputs.js';
import {
  CredentialPageSchema,
  CredentialSchema,
  type ShownCredential,
} from './credential.schemas.js';

const SentCodeSchema = component(
  'SentCode',
  z.object({ otp: z.string().nullable().describe('The code itself, for a sandbox credential.') }),
);

@Controller('v1/credentials')
export class CredentialsController {
  constructor(
    private readonly credentials: Credentials,
    private readonly qualifier: CertificateQualifier,
  ) {}

  @Post()
  @Endpoint('Add a credential', {
    access: 'admin',
    class: 'write',
    upload: 'small-file',
    answers: { 201: CredentialSchema },
  })
  @CredentialBody(NewCredential)
  @Idempotent()
  async create(
    @TheCaller() caller: Caller,
    @Body() source: NewCredential,
    @TheCall() call: IdempotentCall,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ShownCredential> {
    const once = await this.credentials.create(caller, source as CredentialSource, call);
    return this.qualifier.one(markReplay(reply, once));
  }

  @Get()
  @Endpoint('List credentials', {
    access: 'key',
    class: 'read',
    answers: { 200: CredentialPageSchema },
  })
  async list(
    @TheCaller() caller: Caller,
    @Query() page: PageQuery,
  ): Promise<Page<ShownCredential>> {
    return this.qualifier.page(await this.credentials.list(caller, page));
  }

  @Get(':id')
  @Endpoint('Get a credential', {
    access: 'key',
    class: 'read',
    answers: { 200: CredentialSchema },
  })
  async get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<ShownCredential> {
    return this.qualifier.one(await this.credentials.get(caller, id));
  }

  @Put(':id')
  @Endpoint('Renew a credential in place', {
    description: 'For a generated key, send its `certificates` alone.',
    access: 'admin',
    class: 'write',
    upload: 'small-file',
    answers: { 200: CredentialSchema },
  })
  @CredentialBody(RenewedCredential)
  async renew(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() source: RenewedCredential,
    @IfMatch() precondition: Precondition,
  ): Promise<ShownCredential> {
    return this.qualifier.one(
      await this.credentials.renew(caller, id, source as CredentialSource, precondition),
    );
  }

  @Delete(':id')
  @Endpoint('Delete a credential', {
    description:
      'Its key is erased, and signatures that wait for it end as 9006. 409 while a template names it.',
    access: 'admin',
    class: 'write',
    answers: { 204: null },
  })
  remove(@TheCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.credentials.remove(caller, id);
  }

  @Post(':id/otp')
  @Endpoint('Have the provider send a one-time code', {
    access: 'key',
    class: 'write',
    answers: { 200: SentCodeSchema },
  })
  sendCode(@TheCaller() caller: Caller, @Param('id') id: string): Promise<{ otp: string | null }> {
    return this.credentials.sendCode(caller, id);
  }
}
