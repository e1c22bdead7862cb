import { Body, Controller, Delete, Get, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#accounts';
import type { Page } from '#database';
import type { IdempotentCall } from '#idempotency';
import {
  ReportFiles,
  type Verification,
  VerificationRecords,
  type VerificationSummary,
  Verifier,
} from '#verifications';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Idempotent, markReplay, TheCall } from '../http/idempotent-call.js';
import { asDownload, type FileBody } from '../http/send-file.js';
import { PageQuery } from '../input/page.query.js';
import { pageOf } from '../openapi/answers.js';
import { NewVerification, VerificationQuery } from './verification.inputs.js';
import { VerificationSchema, VerificationSummarySchema } from './verification.schemas.js';

@Controller('v1/verifications')
export class VerificationsController {
  constructor(
    private readonly verifier: Verifier,
    private readonly records: VerificationRecords,
    private readonly reports: ReportFiles,
  ) {}

  @Post()
  @Endpoint('Verify a signed document', {
    description: 'Answers within 25 seconds, with 200 for any verdict. The document is not stored.',
    access: 'key',
    class: 'verify',
    upload: 'documents',
    answers: { 200: VerificationSchema },
  })
  @Idempotent()
  async create(
    @TheCaller() caller: Caller,
    @Body() request: NewVerification,
    @Query() { include }: VerificationQuery,
    @TheCall() call: IdempotentCall,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Verification> {
    return markReplay(
      reply,
      await this.verifier.verify(caller, request, call, include === 'content'),
    );
  }

  @Get()
  @Endpoint('List verifications', {
    access: 'key',
    class: 'read',
    answers: { 200: pageOf(VerificationSummarySchema) },
  })
  list(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<VerificationSummary>> {
    return this.records.list(caller.workspace.id, page);
  }

  @Get(':id')
  @Endpoint('Get a verification', {
    access: 'key',
    class: 'read',
    answers: { 200: VerificationSchema },
  })
  get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<Verification> {
    return this.records.get(caller.workspace.id, id);
  }

  @Get(':id/report')
  @Endpoint("Download a verification's report", {
    description: 'A PDF to file: the verdict in plain words, and the evidence for it.',
    access: 'key',
    class: 'read',
    answers: { 200: 'file' },
  })
  async report(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    return asDownload(reply, await this.reports.of(caller, id));
  }

  @Delete(':id')
  @Endpoint("Erase a verification's report", {
    access: 'key',
    class: 'write',
    answers: { 204: null },
  })
  erase(@TheCaller() caller: Caller, @Param('id') id: string): Promise<void> {
    return this.records.erase(caller, id);
  }
}
