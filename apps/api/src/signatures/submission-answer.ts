import type { FastifyReply } from 'fastify';
import { Gone } from '#platform';
import {
  type Delivery,
  presentSignature,
  type Signature,
  SignatureFailed,
  signedFile,
  type Submitted,
} from '#signatures';
import { asDownload } from '../http/send-file.js';
import { wantsFile } from './delivery.js';

export const POLL_AFTER = { 'Retry-After': '2' };

/** Turns the state in which the POST left a signature into its status, headers and body. */
export function answerSubmission(
  reply: FastifyReply,
  signature: Submitted,
  delivery: Delivery,
): Signature | Buffer {
  const { id, status, error, format, content } = signature;
  reply.request.logFields = { ...reply.request.logFields, signatureId: id };
  if (error) throw new SignatureFailed(id, error);

  void reply.header('Location', `/v1/signatures/${id}`);
  if (status === 'WAIT_SIGN') {
    void reply.status(202).headers(POLL_AFTER);
    if (delivery.respondAsync) void reply.header('Preference-Applied', 'respond-async');
  } else if (wantsFile(reply.request) && format === 'pades') {
    if (!content) throw new Gone("signature's content");
    return asDownload(reply, signedFile(signature, content));
  }
  return presentSignature(signature, content);
}
