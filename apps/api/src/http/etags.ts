import { createHash } from 'node:crypto';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { versionOf } from '#database';

declare module 'fastify' {
  interface FastifyRequest {
    /** Of the resource in the answer. A route sets it only if it streams that answer. */
    version?: string;
  }
}

export const isRead = ({ method }: FastifyRequest): boolean =>
  method === 'GET' || method === 'HEAD';

const isSave = ({ method }: FastifyRequest): boolean => method === 'PUT' || method === 'PATCH';

/** `If-None-Match` compares the whole tag, and `If-Match` only the version. */
export function etagOf({ version }: FastifyRequest, bodyHash: string): string {
  return version ? `"${version}.${bodyHash}"` : `"${bodyHash}"`;
}

export function isNotModified(request: FastifyRequest, etag: string): boolean {
  const known = request.headers['if-none-match']?.split(',') ?? [];
  return (
    isRead(request) && known.some((tag) => ['*', etag].includes(tag.trim().replace(/^W\//, '')))
  );
}

/** The dashboard starts edits from the rows of lists, so it asks for a tag in each resource. */
function withInlineEtags(answer: unknown): unknown {
  const version = versionOf(answer);
  if (version) return { ...(answer as object), etag: `"${version}"` };
  const rows = (answer as { data?: unknown } | null)?.data;
  return Array.isArray(rows) ? { ...(answer as object), data: rows.map(withInlineEtags) } : answer;
}

/** Gives every successful GET, PUT and PATCH of the API an `ETag`, and honours `If-None-Match`. */
export function addEtags(fastify: FastifyInstance): void {
  fastify.addHook('preSerialization', (request, _reply, answer, done) => {
    if (isRead(request) || isSave(request)) request.version ??= versionOf(answer);
    const isAsked = request.caller?.actor.type === 'member' && request.headers['qgw-inline-etags'];
    done(null, isAsked ? withInlineEtags(answer) : answer);
  });
  fastify.addHook('onSend', (request, reply, payload, done) => {
    if (!request.routeOptions.config.endpoint) return done(null, payload);
    // What a member or a recipient saw must not stay in the browser.
    const isPerson = request.caller?.actor.type === 'member' || request.recipient !== undefined;
    const mayKeep = isRead(request) && !isPerson;
    void reply.header('Cache-Control', mayKeep ? 'private, no-cache' : 'no-store');
    if (!(isRead(request) || isSave(request)) || reply.statusCode !== 200)
      return done(null, payload);

    const etag =
      (reply.getHeader('ETag') as string | undefined) ??
      etagOf(
        request,
        createHash('sha256')
          .update(payload as string | Buffer)
          .digest('base64url'),
      );
    void reply.header('ETag', etag);
    if (!isNotModified(request, etag)) return done(null, payload);
    void reply.status(304).removeHeader('Content-Length');
    done(null, request.method === 'HEAD' ? payload : null);
  });
}
