import { createHash } from 'node:crypto';
import type { FastifyInstance } from 'fastify';

/** Gives every successful GET of the API an `ETag`, and honours `If-None-Match`. */
export function addEtags(fastify: FastifyInstance): void {
  fastify.addHook('onSend', (request, reply, payload, done) => {
    if (!request.routeOptions.config.endpoint) return done(null, payload);
    const isRead = request.method === 'GET' || request.method === 'HEAD';
    void reply.header('Cache-Control', isRead ? 'private, no-cache' : 'no-store');
    if (!isRead || reply.statusCode !== 200) return done(null, payload);

    const etag =
      reply.getHeader('ETag') ??
      `"${createHash('sha256')
        .update(payload as string)
        .digest('base64url')}"`;
    void reply.header('ETag', etag);
    const known = request.headers['if-none-match']?.split(',') ?? [];
    if (!known.some((tag) => ['*', etag].includes(tag.trim().replace(/^W\//, '')))) {
      return done(null, payload);
    }
    void reply.status(304);
    done(null, request.method === 'HEAD' ? payload : null);
  });
}
