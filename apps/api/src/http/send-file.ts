import { createHash, randomUUID } from 'node:crypto';
import { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { StreamableFile } from '@nestjs/common';
import contentDisposition from 'content-disposition';
import type { FastifyReply } from 'fastify';
import { joinSlices, KIB } from '#data';
import type { StoredFile } from '#documents';
import { etagOf, isNotModified, isRead } from './etags.js';
import { pacedBody } from './paced-body.js';

/** Roughly how much of a response stays in memory while its client is not reading. */
const BUFFERED_BYTES = 256 * KIB;

/**
 * A small file goes in one write. A larger one is read as the client takes it, and must be a
 * `StreamableFile`: Nest copies a bare stream into one of its own, which reads ahead.
 */
export type FileBody = Buffer | Readable | StreamableFile;

/** A file that is made as it is sent has no `size`. */
export type Download = Omit<StoredFile, 'size'> & { size?: number };

/** Sets the headers of a download, and returns its body. */
export async function asDownload(reply: FastifyReply, file: Download): Promise<FileBody> {
  const body = await asBody(reply, file);
  // With an ASCII fallback: clients disagree on what other bytes in a header mean.
  const fallback = file.name.replace(/[^\x20-\x7e]/gu, '_');
  void reply.header('Content-Disposition', contentDisposition(file.name, { fallback }));
  return body;
}

/** The same for a JSON answer. Each key of `files` is an object in it, and gets its file in base64 as `content`. */
export function asJsonWithContent(
  reply: FastifyReply,
  answer: object,
  files: ReadonlyMap<unknown, StoredFile>,
): Promise<FileBody> {
  const gap = randomUUID();
  const inOrder: StoredFile[] = [];
  const texts = JSON.stringify(answer, (_, value: unknown) => {
    const file = files.get(value);
    if (!file) return value;
    inOrder.push(file);
    return { ...(value as object), content: gap };
  }).split(gap);

  async function* content(): AsyncGenerator<Buffer> {
    let unsent = texts[0]!;
    for (const [place, file] of inOrder.entries()) {
      const base64 = new StringDecoder('base64');
      for await (const slice of file.content) {
        yield textThenDigits(unsent, base64.write(slice));
        unsent = '';
      }
      unsent += base64.end() + texts[place + 1]!;
    }
    yield Buffer.from(unsent);
  }
  const text = texts.join('');
  return asBody(reply, {
    contentType: 'application/json; charset=utf-8',
    size: inOrder.reduce((sum, { size }) => sum + 4 * Math.ceil(size / 3), Buffer.byteLength(text)),
    // The text holds each file's hash.
    sha256: createHash('sha256').update(text).digest('hex'),
    content: content(),
  });
}

/** Joining the strings first would copy the digits twice more. */
function textThenDigits(text: string, digits: string): Buffer {
  const bytes = Buffer.allocUnsafe(Buffer.byteLength(text) + digits.length);
  bytes.write(digits, bytes.write(text), 'latin1');
  return bytes;
}

async function asBody(reply: FastifyReply, file: Omit<Download, 'name'>): Promise<FileBody> {
  const { request } = reply;
  const { size = Infinity } = file;
  const etag = etagOf(request, file.sha256);
  const needsBody = request.method !== 'HEAD' && !isNotModified(request, etag);
  // A POST has been accepted by now, and must not be refused.
  if (needsBody && isRead(request)) request.hold?.growTo(Math.min(size, BUFFERED_BYTES));
  const body = !needsBody
    ? Readable.from([])
    : size <= BUFFERED_BYTES
      ? await joinSlices(file.content, size)
      : new StreamableFile(await pacedBody(reply, file.content));

  void reply.type(file.contentType).header('ETag', etag);
  if (size < Infinity) void reply.header('Content-Length', size);
  return body;
}
