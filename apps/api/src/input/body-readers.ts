import multipart from '@fastify/multipart';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Deadline, InvalidField, MIB } from '#platform';
import { readForm } from './form-body.js';
import { parseJson } from './json-body.js';

const MAX_UPLOAD_BYTES = 256 * MIB;
const MAX_BODY_BYTES = MIB;

declare module 'fastify' {
  interface FastifyRequest {
    /** When the body's last byte came. */
    received?: Deadline;
  }
}

export async function addBodyReaders(fastify: FastifyInstance): Promise<void> {
  fastify.addHook('onRoute', (route) => {
    const isLarge = route.config?.endpoint?.upload === 'documents';
    route.bodyLimit = isLarge ? MAX_UPLOAD_BYTES : MAX_BODY_BYTES;
  });

  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser(
    'application/json',
    { parseAs: 'buffer' },
    (request: FastifyRequest, body: Buffer) => {
      request.received = Deadline.in(0);
      return Promise.resolve().then(() => (body.length > 0 ? parseJson(body, 'body') : undefined));
    },
  );

  await fastify.register(multipart);
  fastify.addHook('preValidation', async (request) => {
    if (!request.isMultipart()) return;
    if (!request.routeOptions.config.endpoint?.upload) {
      throw new InvalidField('Content-Type', 'must be application/json', 415);
    }
    request.body = await readForm(request);
    request.received = Deadline.in(0);
  });
}
