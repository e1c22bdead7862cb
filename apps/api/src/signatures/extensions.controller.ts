import { Body, Controller, Post, Query, Res } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#accounts';
import { type Delivery, type Signature, SignedFiles, Submissions } from '#signatures';
import { Endpoint, TheCaller } from '../http/endpoint.js';
import { Idempotent, markReplay } from '../http/idempotent-call.js';
import type { FileBody } from '../http/send-file.js';
import { PREFER, TheDelivery } from './delivery.js';
import { NewSignatureExtension } from './extension.input.js';
import { IncludeQuery } from './signature.inputs.js';
import { SignatureSchema } from './signature.schemas.js';
import { answerSubmission } from './submission-answer.js';

@Controller('v1/signature-extensions')
export class SignatureExtensionsController {
  constructor(
    private readonly submissions: Submissions,
    private readonly files: SignedFiles,
  ) {}

  @Post()
  @Endpoint("Raise a file's signatures to a higher level", {
    description:
      "Adds timestamps and validation data to anyone's intact signatures, without a credential. " +
      'It is answered like `POST /v1/signatures`, with a signature whose `kind` is `extension`.',
    access: 'key',
    class: 'sign',
    upload: 'documents',
    answers: { 200: SignatureSchema, 202: SignatureSchema },
  })
  @ApiHeader(PREFER)
  @Idempotent()
  async create(
    @TheCaller() caller: Caller,
    @Body() request: NewSignatureExtension,
    @Query() _query: IncludeQuery,
    @TheDelivery() delivery: Delivery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Signature | FileBody> {
    const submitted = await this.submissions.extend(caller, request, delivery);
    return answerSubmission(reply, markReplay(reply, submitted), delivery, this.files);
  }
}
