import type { FastifyInstance } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { isSameSecret } from '#data';
import { Unauthenticated } from '#errors';
import type { Log } from '#log';
import type { Metrics } from '#telemetry';
import { sendError } from './error-answer.js';

export function addMetricsRoute(
  fastify: FastifyInstance,
  token: string,
  metrics: Metrics,
  log: Log,
): void {
  fastify.route({
    method: 'GET',
    url: '/metrics',
    errorHandler: (error, _request, reply) => {
      sendError(error, reply, log);
    },
    handler: async (request, reply) => {
      const bearer = /^Bearer\s+(.*)/i.exec(request.headers.authorization ?? '')?.[1] ?? '';
      if (!isSameSecret(bearer, token)) {
        throw new Unauthenticated('Send the metrics token as "Authorization: Bearer …".');
      }
      const text = await metrics.scrape();
      return reply.type(prometheusContentType).header('Cache-Control', 'no-store').send(text);
    },
  });
}
