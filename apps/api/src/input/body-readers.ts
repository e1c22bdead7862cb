import { Readable } from 'node:stream';
import multipart from '@fastify/multipart';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { InvalidField } from '#errors';
import { Deadline } from '#lifecycle';
import type { EndpointConfig } from '../http/endpoint.js';
import { watchUpload } from '../overload/watch-upload.js';
import { BodyBytes } from './body-bytes.js';
import { readForm } from './form-body.js';
import { BODY_LIMITS } from './input-limits.js';
import { parseJson } from './json-body.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** When the body's last byte came. */
    received?: Deadline;
    formBytes?: BodyBytes;
  }
}

export async function addBodyReaders(fastify: FastifyInstance): Promise<void> {
  fastify.addHook('onRoute', (route) => {
    route.bodyLimit = bodyLimitOf(route.config?.endpoint);
  });

  // No DELETE route takes a body, and the one without a rate limit must not be made to read one.
  fastify.addHttpMethod('DELETE', { hasBody: false, overrideExisting: true });
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', readJson);

  await fastify.register(multipart);
  fastify.addHook('preValidation', async (request) => {
    if (!request.isMultipart()) return;
    if (!request.routeOptions.config.endpoint?.upload) {
      throw new InvalidField('Content-Type', 'must be application/json', 415);
    }
    request.formBytes = new BodyBytes(request);
    request.body = await readForm(request, request.formBytes);
    request.received = Deadline.in(0);
  });

  // A streamed response may start with the uploaded document.
  fastify.addHook('onSend', ({ formBytes, closed }, _reply, payload, done) => {
    if (payload instanceof Readable) void closed.then(() => formBytes?.discard());
    else formBytes?.discard();
    done(null, payload);
  });

  fastify.addHook('preHandler', (request, _reply, done) => {
    if (request.routeOptions.bodyLimit === BODY_LIMITS.documents) handOverOnce(request);
    done();
  });
}

function bodyLimitOf(endpoint: EndpointConfig | undefined): number {
  if (endpoint?.upload === 'documents') return BODY_LIMITS.documents;
  return endpoint?.access === 'visitor' ? BODY_LIMITS.visitor : BODY_LIMITS.other;
}

async function readJson(request: FastifyRequest): Promise<unknown> {
  const bytes = new BodyBytes(request);
  try {
    await watchUpload(request, () => {
      request.raw.on('data', (chunk: Buffer) => {
        bytes.add(chunk);
      });
      return new Promise((resolve) => request.raw.once('end', resolve));
    });
    request.received = Deadline.in(0);
    return bytes.size > 0 ? parseJson(bytes.take(), 'body') : undefined;
  } finally {
    bytes.discard();
  }
}

/** The input pipe decodes the body. The request must not keep the base64 text beside the bytes. */
function handOverOnce(request: FastifyRequest): void {
  const unread = [request.body];
  Object.defineProperty(request, 'body', { get: () => unread.pop() });
}
