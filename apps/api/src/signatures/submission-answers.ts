import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import {
  type Delivery,
  type Signature,
  SignatureFailed,
  type SignatureRow,
  SignedFiles,
} from '#signatures';
import { asDownload } from '../http/send-file.js';

export const POLL_AFTER = { 'Retry-After': '2' };

/** Turns the state in which the POST left a signature into its status, headers and body. */
@Injectable()
export class SubmissionAnswers {
  constructor(private readonly files: SignedFiles) {}

  async answer(
    reply: FastifyReply,
    row: SignatureRow,
    delivery: Delivery,
    includePdf: boolean,
  ): Promise<Signature | Buffer> {
    const { request } = reply;
    request.logFields = { ...request.logFields, signatureId: row.id };
    if (row.error) throw new SignatureFailed(row.id, row.error);

    void reply.header('Location', `/v1/signatures/${row.id}`);
    if (row.status === 'WAIT_SIGN') {
      void reply.status(202).headers(POLL_AFTER);
      if (delivery.respondAsync) void reply.header('Preference-Applied', 'respond-async');
    } else if (request.headers.accept === 'application/pdf' && row.format === 'pades') {
      return asDownload(reply, await this.files.read(row));
    }
    return this.files.present(row, includePdf);
  }
}
