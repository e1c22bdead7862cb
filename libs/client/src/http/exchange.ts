import { once } from 'node:events';
import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { ConnectionFailed } from '../errors.js';
import type { JsonBody } from './json-body.js';

export interface Outgoing {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: JsonBody | undefined;
}

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
}

/**
 * Makes one attempt. The timeout restarts whenever bytes are sent or received, so the service gets
 * the full timeout after the upload, however long that took. `fetch` is not used, because it cannot
 * tell when an upload ends.
 */
export async function exchange(
  { url, method, headers, body }: Outgoing,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Answer> {
  const request = (url.protocol === 'https:' ? https : http).request(url, {
    method,
    headers: {
      ...headers,
      ...(body && { 'Content-Type': 'application/json', 'Content-Length': body.length }),
    },
    signal,
  });
  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    request.destroy();
  }, timeoutMs);
  const moved = (): void => void timer.refresh();
  // An error after the response has begun also surfaces when the response is read.
  request.on('error', () => {}).on('finish', moved);
  const upload = Readable.from(body?.chunks() ?? [], { objectMode: false });
  upload.on('data', moved).pipe(request);

  try {
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const chunks: Buffer[] = [];
    for await (const chunk of response) {
      moved();
      chunks.push(chunk as Buffer);
    }
    const status = response.statusCode as number;
    return { status, headers: response.headers, bytes: Buffer.concat(chunks) };
  } catch (error) {
    signal.throwIfAborted();
    const { code = 'unknown' } = error as NodeJS.ErrnoException;
    throw new ConnectionFailed(url.origin, timedOut ? 'ETIMEDOUT' : code);
  } finally {
    clearTimeout(timer);
    upload.destroy();
    // A refusal can come before the upload has ended. The rest of it is of no use.
    if (!request.writableEnded) request.destroy();
  }
}
