import type { FastifyInstance, FastifyRequest } from 'fastify';
import { bulkTurns, KIB, MIB } from '#data';
import { type Blobs, KeptStart } from '#documents';
import { InvalidField } from '#errors';
import { Deadline, type Lifecycle } from '#lifecycle';
import type { EndpointConfig } from '../http/endpoint.js';
import { STREAMING_BYTES } from '../overload/byte-budget.js';
import { STEP_BYTES, watchUpload } from '../overload/watch-upload.js';
import { asksForFile } from '../signatures/delivery.js';
import { bareFileReader } from './bare-file.js';
import { BodyTargets } from './body-targets.js';
import { decoderFor } from './content-encoding.js';
import { FormReader } from './form-reader.js';
import { BODY_LIMITS } from './input-limits.js';
import { JsonReader } from './json-body.js';
import type { Sink } from './sink.js';

/** So much of each body is read at once. The rest is read in turns. */
const UNTURNED_BYTES = 256 * KIB;
const UNREAD_FORM = Symbol('unread form');
const UNREAD_FILE = Symbol('unread file');
const UNREAD_OTHER = Symbol('unread body of another type');

declare module 'fastify' {
  interface FastifyRequest {
    /** When the body's last byte came. */
    received?: Deadline;
    targets?: BodyTargets;
  }
}

export function addBodyReaders(fastify: FastifyInstance, blobs: Blobs, lifecycle: Lifecycle): void {
  async function read(
    request: FastifyRequest,
    readerFor: (targets: BodyTargets) => Sink<Buffer>,
  ): Promise<unknown> {
    const { organizationId = '' } = request;
    const { upload, hasDrawings, hasList } = request.routeOptions.config.endpoint ?? {};
    const targets = new BodyTargets(
      upload === 'documents' ? () => blobs.receive(organizationId, startFor(request)) : undefined,
      upload === 'documents' || upload === 'picture' || hasDrawings,
      hasList,
    );
    request.targets = targets;
    const reader = readerFor(targets);
    let [bytes, allowed] = [0, UNTURNED_BYTES];
    const { headers, routeOptions } = request;
    const decoder = decoderFor(
      headers['content-encoding'],
      routeOptions.bodyLimit,
      async (piece) => {
        bytes += piece.length;
        request.transit?.growTo(bytes);
        request.hold?.growTo(Math.min(bytes, STREAMING_BYTES + targets.heldBytes));
        if (bytes > allowed) {
          allowed = bytes - piece.length + STEP_BYTES;
          await bulkTurns.next(organizationId);
        }
        await reader.write(piece);
      },
    );
    try {
      await watchUpload(request, (piece) => decoder.write(piece));
      request.received = Deadline.in(0);
      await decoder.end();
    } finally {
      decoder.close();
    }
    if (bytes > UNTURNED_BYTES) await bulkTurns.next(organizationId);
    const body = await reader.end();
    await targets.stored();
    return body;
  }

  fastify.addHook('onRoute', (route) => {
    route.bodyLimit = bodyLimitOf(route.config?.endpoint);
  });
  fastify.addHook('preParsing', ({ organizationId, headers }, _reply, payload, done) => {
    const isSmall = Number(headers['content-length'] ?? 0) <= UNTURNED_BYTES;
    if (organizationId && isSmall) bulkTurns.giveWayTo(organizationId);
    done(null, payload);
  });

  // No DELETE route takes a body, and the one without a rate limit must not be made to read one.
  fastify.addHttpMethod('DELETE', { hasBody: false, overrideExisting: true });
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('application/json', (request: FastifyRequest) =>
    read(request, (targets) => new JsonReader(targets)),
  );
  // These are read in a hook, because Fastify closes the connection when a parser fails.
  fastify.addContentTypeParser('multipart/form-data', (_request, _payload, done) => {
    done(null, UNREAD_FORM);
  });
  fastify.addContentTypeParser('application/pdf', (_request, _payload, done) => {
    done(null, UNREAD_FILE);
  });
  fastify.addContentTypeParser('*', (_request, _payload, done) => done(null, UNREAD_OTHER));
  fastify.addHook('preValidation', async (request) => {
    const upload = request.routeOptions.config.endpoint?.upload;
    if (request.body === UNREAD_FORM) {
      if (!upload) throw wrongType(request);
      const type = request.headers['content-type']!;
      request.body = await read(request, (targets) => new FormReader(type, targets));
    } else if (request.body === UNREAD_FILE) {
      if (upload !== 'documents') throw wrongType(request);
      request.body = await read(request, (targets) => bareFileReader(request, targets));
    } else if (request.body === UNREAD_OTHER) throw wrongType(request);
  });

  // The handler has ended by now, even if its client has gone.
  fastify.addHook('onSend', ({ targets, transit }, _reply, payload, done) => {
    if (transit && targets) void lifecycle.track(targets.discard()).then(() => transit.release());
    else transit?.release();
    done(null, payload);
  });
}

/** A signed PDF begins with its document, so a POST that is answered with one keeps that. */
function startFor(request: FastifyRequest): KeptStart | undefined {
  const { organizationId = '', headers, routeOptions } = request;
  if (Number(headers['content-length']) <= MIB) return undefined;
  if (routeOptions.config.endpoint?.class !== 'sign' || !asksForFile(request)) return undefined;
  const start = new KeptStart(organizationId);
  void request.closed.then(() => start.release());
  return start;
}

function wrongType({ routeOptions }: FastifyRequest): InvalidField {
  const types = {
    none: 'application/json',
    picture: 'application/json or multipart/form-data',
    'small-file': 'application/json or multipart/form-data',
    documents: 'application/json, multipart/form-data or application/pdf',
  }[routeOptions.config.endpoint?.upload ?? 'none'];
  return new InvalidField('Content-Type', `must be ${types}`, 415);
}

function bodyLimitOf(endpoint: EndpointConfig | undefined): number {
  if (endpoint?.upload === 'documents') return BODY_LIMITS.documents;
  if (endpoint?.upload === 'picture' || endpoint?.hasDrawings) return BODY_LIMITS.withPicture;
  if (endpoint?.hasList) return BODY_LIMITS.withList;
  return endpoint?.access === 'visitor' ? BODY_LIMITS.visitor : BODY_LIMITS.other;
}
