import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { ApiBody, ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import type { Caller } from '#accounts';
import type { Page } from '#database';
import type { IdempotentCall } from '#idempotency';
import { type Batch, Batches, BatchFiles, type Patience, Retries } from '#signatures';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Idempotent, markReplay, TheCall } from '../http/idempotent-call.js';
import { asDownload, type FileBody } from '../http/send-file.js';
import { PageQuery } from '../input/page.query.js';
import { component, pageOf } from '../openapi/answers.js';
import { PREFER_WAIT, ThePatience } from '../signatures/delivery.js';
import { BatchRetry } from '../signatures/retry.input.js';
import { NewBatch } from '../signatures/signature.inputs.js';
import { POLL_AFTER } from '../signatures/submission-answer.js';
import { batchZip } from './batch-zip.js';

export const BatchSchema = component<Batch>(
  'Batch',
  z.object({
    id: z.string(),
    status: z.enum(['WAIT_SIGN', 'DONE']).describe('`DONE` once every member has ended.'),
    total: z.int().describe('Its members: one for each document, reused or not.'),
    done: z.int(),
    failed: z.int().describe('Every member that ended unsigned, also the cancelled and expired.'),
    cancelled: z.int(),
    expired: z.int(),
    reused: z.int().describe('The members whose reference already had a signature.'),
    signatureIds: z.array(z.string()).describe('One for each document, in the order sent.'),
    createdAt: z.date(),
    completedAt: z.date().nullable(),
  }),
);

@Controller('v1/signature-batches')
export class BatchesController {
  constructor(
    private readonly batches: Batches,
    private readonly files: BatchFiles,
    private readonly retries: Retries,
  ) {}

  @Post()
  @Endpoint('Sign several documents', {
    description: 'Accepted whole or not at all. A document that cannot be signed fails alone.',
    access: 'key',
    class: 'sign',
    upload: 'documents',
    answers: { 202: BatchSchema },
  })
  @Idempotent()
  async create(
    @TheCaller() caller: Caller,
    @Body() request: NewBatch,
    @TheCall() call: IdempotentCall,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Batch> {
    return accepted(reply, markReplay(reply, await this.batches.create(caller, request, call)));
  }

  @Get()
  @Endpoint('List batches', { access: 'key', class: 'read', answers: { 200: pageOf(BatchSchema) } })
  list(@TheCaller() caller: Caller, @Query() page: PageQuery): Promise<Page<Batch>> {
    return this.batches.list(caller, page);
  }

  @Get(':id')
  @Endpoint('Get a batch', { access: 'key', class: 'read', answers: { 200: BatchSchema } })
  @ApiHeader(PREFER_WAIT)
  async get(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @ThePatience() patience: Patience | undefined,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Batch> {
    const batch = await this.batches.show(caller, id, patience);
    if (batch.status === 'WAIT_SIGN') void reply.headers(POLL_AFTER);
    return batch;
  }

  @Get(':id/content')
  @Endpoint("Download a batch's signed files as a ZIP", {
    description:
      'For a batch that is `DONE`. Members that failed or were erased are left out. ' +
      "Each entry's comment is its signature's id.",
    access: 'key',
    class: 'read',
    answers: { 200: 'file' },
  })
  async content(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<FileBody> {
    const files = await this.files.of(caller, id);
    return asDownload(reply, batchZip(caller.organization.id, id, files));
  }

  @Post(':id/cancel')
  @Endpoint("Cancel a batch's signatures that have not started", {
    description:
      'Reused members belong to an earlier request, and go on. The batch waits for them. A batch that has ended stays as it is: `cancelled` says how many members were cancelled.',
    access: 'key',
    class: 'write',
    answers: { 200: BatchSchema },
  })
  cancel(@TheCaller() caller: Caller, @Param('id') id: string): Promise<Batch> {
    return this.batches.cancel(caller, id);
  }

  @Post(':id/retry')
  @Endpoint("Retry a batch's signatures that expired", {
    description: 'Answers a new batch of them. A second retry gives the same new batch.',
    access: 'key',
    class: 'sign',
    answers: { 202: BatchSchema },
  })
  @ApiBody({ type: BatchRetry, required: false })
  async retry(
    @TheCaller() caller: Caller,
    @Param('id') id: string,
    @Body() request: BatchRetry,
    @TheCall() { received }: IdempotentCall,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Batch> {
    return accepted(reply, await this.retries.ofBatch(caller, id, request, received));
  }
}

function accepted(reply: FastifyReply, batch: Batch): Batch {
  void reply.headers({ ...POLL_AFTER, Location: `/v1/signature-batches/${batch.id}` });
  return batch;
}
