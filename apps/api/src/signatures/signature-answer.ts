import type { FastifyReply } from 'fastify';
import { versionOf } from '#database';
import { editablePartOf, type Shown, type Signature } from '#signatures';
import { asJsonWithContent, type FileBody } from '../http/send-file.js';

/** An answer that holds these signatures, with their files streamed into it. */
export function withFiles<Answer extends object>(
  reply: FastifyReply,
  answer: Answer,
  shown: Shown[],
): Answer | Promise<FileBody> {
  const files = shown.flatMap(({ signature, file }) =>
    file ? [[signature.result, file] as const] : [],
  );
  return files.length > 0 ? asJsonWithContent(reply, answer, new Map(files)) : answer;
}

/** One signature, under an ETag that a PATCH can name. */
export function withVersion(reply: FastifyReply, shown: Shown): Signature | Promise<FileBody> {
  reply.request.version = versionOf(editablePartOf(shown.signature));
  return withFiles(reply, shown.signature, [shown]);
}
