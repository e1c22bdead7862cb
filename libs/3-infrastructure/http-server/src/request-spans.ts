import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { Span, Traces } from '#telemetry';

/** A span for each call of the public API, under the caller's `traceparent` if it sent one. */
export function addRequestSpans(fastify: FastifyInstance, traces: Traces): void {
  const spans = new WeakMap<FastifyRequest, Span>();

  fastify.addHook('onRequest', (request, reply, done) => {
    const { method, id, headers } = request;
    const route = request.routeOptions.url;
    if (!route?.startsWith('/v1/')) return done();
    const span = traces.begin(`${method} ${route}`, headers.traceparent as string | undefined, {
      kind: 'SERVER',
      attributes: {
        'http.request.method': method,
        'http.route': route,
        'quillgate.request.id': id,
      },
    });
    if (!span) return done();
    spans.set(request, span);
    void request.closed.then(() => {
      const status = reply.raw.writableFinished ? reply.statusCode : undefined;
      span.set({ 'http.response.status_code': status });
      if (status && status >= 500) span.fail(String(status));
      span.end();
    });
    done();
  });

  // An earlier hook would not work, because reading the body loses the asynchronous context.
  fastify.addHook('preHandler', (request, _reply, done) => {
    traces.within(spans.get(request), done);
  });
}
