import { once } from 'node:events';
import { Readable } from 'node:stream';
import contentDisposition from 'content-disposition';
import type { FastifyReply } from 'fastify';
import type { StoredFile } from '#documents';
import { isNotModified } from './etags.js';

/** Sets the headers of a download, and answers its body, which is read as the client takes it. */
export async function asDownload(reply: FastifyReply, file: StoredFile): Promise<Readable> {
  const etag = `"${file.sha256}"`;
  const needsBody = reply.request.method !== 'HEAD' && !isNotModified(reply.request, etag);
  const body = Readable.from(needsBody ? file.content : [], { objectMode: false });
  // The first bytes before the headers, so that a failure can still be answered as an error.
  if (needsBody) await once(body, 'readable');

  void reply.type(file.contentType).headers({
    ETag: etag,
    'Content-Length': file.size,
    // With an ASCII fallback: clients disagree on what other bytes in a header mean.
    'Content-Disposition': contentDisposition(file.name, {
      fallback: file.name.replace(/[^\x20-\x7e]/gu, '_'),
    }),
  });
  return body;
}
