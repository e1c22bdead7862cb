import { Body, Controller, Delete, Get, Param, Patch, Post, Query, Res } from '@nestjs/common';
import { ApiBody, ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#accounts';
import { mapPage, type Page, type Precondition } from '#database';
import {
  type Delivery,
  type Patience,
  Retries,
  type Signature,
  Signatures,
  SignedFiles,
  Submissions,
} from '#signatures';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Idempotent, markReplay } from '../http/idempotent-call.js';
import { IfMatch } from '../http/if-match.js';
import { asDownload, type FileBody } from '../http/send-file.js';
import { pageOf } from '../openapi/answers.js';
import { PREFER, PREFER_WAIT, TheDelivery, ThePatience } from './delivery.js';
import { SignatureRetry } from './retry.input.js';
import {
  EraseQuery,
  IncludeQuery,
  NewSignature,
  SignatureChanges,
  SignatureQuery,
} from './signature.inputs.js';
import { withFiles, withVersion } from './signature-answer.js';
import { SignatureSchema } from './signature.schemas.js';
import { answerSubmission, POLL_AFTER } from './submission-answer.js';

@Controller('v1/signatures')
export class SignaturesController {
  constructor(
    private readonly submissions: Submissions,
    private readonly signatures: Signatures,
    private readonly retries: Retries,
    private readonly files: SignedFiles,
  ) {}

  @Post()
  @Endpoint('Sign a document', {
    description:
      'Answers within 25 seconds: 200 with the finished signature, or 202 while it still waits. ' +
      'With `Accept: application/pdf`, the body of a 200 is the signed PDF itself. A 202 is JSON.',
    access: 'key',
    class: 'sign',
    upload: 'documents',
    answers: { 200: SignatureSchema, 202: SignatureSchema },
  })
  @ApiHeader(PREFER)
  @Idempotent()
  async create(
    @TheCaller() caller: Caller,
    @Body() request: NewSignature,
    @Query() _query: IncludeQuery,
    @TheDelivery() delivery: Delivery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Signature | FileBody> {
    const submitted = await this.submissions.submit(caller, request, delivery);
    return answerSubmission(reply, markReplay(reply, submitted), delivery, this.files);
  }

  @Get()
  @Endpoint('List signatures', {
    access: 'key',
    class: 'read',
    answers: { 200: pageOf(SignatureSchema) },
  })
  async list(
    @TheCaller() caller: Caller,
    @Query() filter: SignatureQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Page<Signature> | FileBody> {
    const page = await this.signatures.list(caller, filter);
    return withFiles(
      reply,
      mapPage(page, ({ signature }) => signature),
      page.data,
    );
  }

  @Get(':id')
  @Endpoint('Get a signature', { access: 'key', class: 'read', answers: { 200: SignatureSchema } })
  @ApiHeader(PREFER_WAIT)
  async get(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Query() { include }: IncludeQuery,
    @ThePatience() patience: Patience | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Signature | FileBody> {
    const shown = await this.signatures.show(caller, id, include === 'content', patience);
    if (shown.signature.status === 'WAIT_SIGN') void reply.headers(POLL_AFTER);
    return withVersion(reply, shown);
  }

  @Get(':id/content')
  @Endpoint('Download the signed file', { access: 'key', class: 'read', answers: { 200: 'file' } })
  async content(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    return asDownload(reply, await this.signatures.content(caller, id));
  }

  @Post(':id/cancel')
  @Endpoint('Cancel a signature that has not started', {
    access: 'key',
    class: 'write',
    answers: { 200: SignatureSchema },
  })
  cancel(@TheCaller() caller: Caller, @Param('id') id: string): Promise<Signature> {
    return this.signatures.cancel(caller, id);
  }

  @Post(':id/retry')
  @Endpoint('Retry a signature that expired', {
    description:
      'For 7 days, makes a new signature from the stored document and options, and answers as ' +
      'the POST does. A second retry gives the same new signature.',
    access: 'key',
    class: 'sign',
    answers: { 200: SignatureSchema, 202: SignatureSchema },
  })
  @ApiHeader(PREFER)
  @ApiBody({ type: SignatureRetry, required: false })
  async retry(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() request: SignatureRetry,
    @Query() _query: IncludeQuery,
    @TheDelivery() delivery: Delivery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Signature | FileBody> {
    const submitted = await this.retries.ofSignature(caller, id, request, delivery);
    return answerSubmission(reply, submitted, delivery, this.files);
  }

  @Patch(':id')
  @Endpoint("Change a signature's metadata", {
    access: 'key',
    class: 'write',
    answers: { 200: SignatureSchema },
  })
  async change(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: SignatureChanges,
    @Res({ passthrough: true }) reply: FastifyReply,
    @IfMatch() precondition: Precondition,
  ): Promise<Signature | FileBody> {
    const shown = await this.signatures.change(caller, id, changes, precondition);
    return withVersion(reply, shown);
  }

  @Delete(':id')
  @Endpoint("Erase an ended signature's content, name and metadata", {
    access: 'key',
    class: 'write',
    answers: { 204: null },
  })
  erase(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Query() { releaseReference }: EraseQuery,
  ): Promise<void> {
    return this.signatures.erase(caller, id, releaseReference);
  }
}
