import { Body, Controller, Delete, Get, Param, Patch, Post, Query, Res } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#accounts';
import { type Page, type Precondition } from '#database';
import type { IdempotentCall } from '#idempotency';
import {
  RequestFiles,
  RequestReader,
  RequestRecipients,
  RequestTemplates,
  type SigningRequest,
  SigningRequests,
  type TimelineEvent,
} from '#signing-requests';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Idempotent, markReplay, TheCall } from '../http/idempotent-call.js';
import { IfMatch } from '../http/if-match.js';
import { PublicAddress } from '../http/public-address.js';
import { asDownload, type FileBody } from '../http/send-file.js';
import { PageQuery } from '../input/page.query.js';
import { pageOf } from '../openapi/answers.js';
import { TheHangUp } from '../signatures/delivery.js';
import { EraseQuery } from '../signatures/signature.inputs.js';
import { RecipientChanges } from './recipient.inputs.js';
import {
  Cancellation,
  NewSigningRequest,
  Reminder,
  SigningRequestChanges,
  SigningRequestQuery,
} from './signing-request.inputs.js';
import {
  RecipientLinkSchema,
  SigningRequestEventSchema,
  SigningRequestSchema,
} from './signing-request.schemas.js';

const CHANGE = { access: 'key', class: 'write', answers: { 200: SigningRequestSchema } } as const;
const DOWNLOAD = { access: 'key', class: 'read', answers: { 200: 'file' } } as const;

@Controller('v1/signing-requests')
export class SigningRequestsController {
  constructor(
    private readonly requests: SigningRequests,
    private readonly recipients: RequestRecipients,
    private readonly reader: RequestReader,
    private readonly files: RequestFiles,
    private readonly templates: RequestTemplates,
    private readonly address: PublicAddress,
  ) {}

  @Post()
  @Endpoint('Send documents to people to sign', {
    description: 'Everything that can fail is tried before the first mail.',
    access: 'key',
    class: 'sign',
    admitsNothing: true,
    upload: 'documents',
    answers: { 201: SigningRequestSchema },
  })
  @Idempotent()
  async create(
    @TheCaller() caller: Caller,
    @Body() input: NewSigningRequest,
    @TheCall() call: IdempotentCall,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<SigningRequest> {
    const created = await this.requests.create(caller, input, call, (given) =>
      this.templates.resolve(caller, given),
    );
    return markReplay(reply, created);
  }

  @Get()
  @Endpoint('List signing requests', {
    description: 'A page of requests with very many fields is shorter than `limit`.',
    access: 'key',
    class: 'read',
    answers: { 200: pageOf(SigningRequestSchema) },
  })
  list(
    @TheCaller() caller: Caller,
    @Query() filter: SigningRequestQuery,
  ): Promise<Page<SigningRequest>> {
    return this.reader.list(caller, filter);
  }

  @Get(':id')
  @Endpoint('Get a signing request', {
    access: 'key',
    class: 'read',
    answers: { 200: SigningRequestSchema },
  })
  get(@TheCaller() caller: Caller, @Param('id') id: string): Promise<SigningRequest> {
    return this.reader.get(caller, id);
  }

  @Patch(':id')
  @Endpoint('Change a draft', { ...CHANGE, upload: 'documents' })
  change(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() changes: SigningRequestChanges,
    @IfMatch() precondition: Precondition,
  ): Promise<SigningRequest> {
    return this.requests.change(caller, id, changes, precondition);
  }

  @Delete(':id')
  @Endpoint('Erase a signing request', {
    description:
      'In any state, with its files, people, events and signatures. Its links stop working.',
    access: 'key',
    class: 'write',
    answers: { 204: null },
  })
  erase(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Query() { releaseReference }: EraseQuery,
  ): Promise<void> {
    return this.requests.erase(caller, id, releaseReference);
  }

  @Post(':id/send')
  @Endpoint('Send a draft', CHANGE)
  send(@TheCaller() caller: Caller, @Param('id') id: string): Promise<SigningRequest> {
    return this.requests.send(caller, id);
  }

  @Post(':id/cancel')
  @Endpoint('Cancel a signing request', CHANGE)
  @ApiBody({ type: Cancellation, required: false })
  cancel(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() { reason }: Cancellation,
  ): Promise<SigningRequest> {
    return this.requests.cancel(caller, id, reason);
  }

  @Post(':id/remind')
  @Endpoint('Remind those whose turn it is', CHANGE)
  @ApiBody({ type: Reminder, required: false })
  remind(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() { recipientId }: Reminder,
  ): Promise<SigningRequest> {
    return this.recipients.remind(caller, id, recipientId);
  }

  @Get(':id/events')
  @Endpoint('List what has happened to a signing request', {
    access: 'key',
    class: 'read',
    answers: { 200: pageOf(SigningRequestEventSchema) },
  })
  events(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Query() page: PageQuery,
  ): Promise<Page<TimelineEvent>> {
    return this.reader.events(caller, id, page);
  }

  @Get(':id/documents/:index/content')
  @Endpoint("Download a request's document as it stands", DOWNLOAD)
  async content(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Param('index') index: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    return asDownload(reply, await this.files.document(caller, id, index, 'current'));
  }

  @Get(':id/documents/:index/original')
  @Endpoint("Download a request's document as it was given", DOWNLOAD)
  async original(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Param('index') index: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    return asDownload(reply, await this.files.document(caller, id, index, 'original'));
  }

  @Get(':id/evidence')
  @Endpoint('Download the evidence', {
    ...DOWNLOAD,
    description:
      'It is signed just after the request has ended. This waits up to 25 seconds for that.',
  })
  async evidence(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @TheHangUp() hungUp: AbortSignal,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    return asDownload(reply, await this.files.evidence(caller, id, hungUp));
  }

  @Patch(':id/recipients/:recipientId')
  @Endpoint('Correct a recipient', {
    ...CHANGE,
    description:
      'A name or an address ends the old links. If it is their turn, they are invited again.',
  })
  correct(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Param('recipientId') recipientId: string,
    @Body() changes: RecipientChanges,
    @IfMatch() precondition: Precondition,
  ): Promise<SigningRequest> {
    return this.recipients.correct(caller, id, recipientId, changes, precondition);
  }

  @Post(':id/recipients/:recipientId/link')
  @Endpoint("Get a recipient's link, to embed or pass on", {
    description: 'Each call makes a further link. All work until the recipient is corrected.',
    access: 'key',
    class: 'write',
    answers: { 200: RecipientLinkSchema },
  })
  async link(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Param('recipientId') recipientId: string,
  ): Promise<{ url: string }> {
    return { url: this.address.origin + (await this.recipients.link(caller, id, recipientId)) };
  }
}
