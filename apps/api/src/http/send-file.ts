import contentDisposition from 'content-disposition';
import type { FastifyReply } from 'fastify';

export interface File {
  name: string;
  contentType: string;
  sha256: Buffer;
  content: Buffer;
}

/** Sets the headers of a download, and answers its body. */
export function asDownload(reply: FastifyReply, file: File): Buffer {
  void reply.type(file.contentType).headers({
    ETag: `"${file.sha256.toString('hex')}"`,
    // With an ASCII fallback: clients disagree on what other bytes in a header mean.
    'Content-Disposition': contentDisposition(file.name, {
      fallback: file.name.replace(/[^\x20-\x7e]/gu, '_'),
    }),
  });
  return file.content;
}
