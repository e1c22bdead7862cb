import type { FastifyInstance } from 'fastify';
import { Unavailable } from '#errors';
import type { Lifecycle } from '#lifecycle';
import type { Log } from '#log';
import { whenClosed } from './when-closed.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Ids to add to the request's log line. */
    logFields?: Record<string, string>;
    /** How many other requests got a copy of this response. They have no log line of their own. */
    copies?: number;
    /** Resolves once the answer has been sent, or the client has hung up. */
    closed: Promise<void>;
  }
}

const STALLED_DOWNLOAD_MS = 20_000;
const PROBES = new Set(['/healthz', '/readyz', '/metrics']);

/** Gives every request an id and a log line, and makes a graceful shutdown wait for it. */
export function addRequestHooks(fastify: FastifyInstance, lifecycle: Lifecycle, log: Log): void {
  fastify.addHook('onRequest', (request, reply, done) => {
    const startedAt = performance.now();
    // The route, not the URL: a query may hold a caller's own text.
    const route = request.routeOptions.url;
    void reply.headers({ 'X-Request-Id': request.id, 'X-Content-Type-Options': 'nosniff' });

    request.closed = whenClosed(reply.raw);
    void lifecycle.track(request.closed).then(() => {
      log[PROBES.has(route ?? '') ? 'debug' : 'info'](
        {
          requestId: request.id,
          method: request.method,
          route,
          status: reply.raw.writableFinished ? reply.statusCode : 'hung-up',
          ms: Math.round(performance.now() - startedAt),
          copies: request.copies,
          ...request.logFields,
        },
        'request',
      );
    });

    const refused = lifecycle.draining.aborted && route !== '/healthz' && route !== '/metrics';
    done(
      refused ? new Unavailable('This process is stopping.', { reason: 'stopping' }) : undefined,
    );
  });

  fastify.addHook('onSend', (_request, reply, payload, done) => {
    if (lifecycle.draining.aborted) void reply.header('Connection', 'close');
    // Node closes a socket that is idle for this long, and clears the timeout once the response is
    // sent.
    reply.raw.setTimeout(STALLED_DOWNLOAD_MS);
    done(null, payload);
  });
}
