import type { FastifyInstance, FastifyRequest } from 'fastify';
import { type Metrics, SHORT_SECONDS } from '#telemetry';
import type { ErrorBody } from './error-answer.js';

/** Counts and times every request, by its route and never its URL, and says why one was refused. */
export function addRequestMetrics(fastify: FastifyInstance, metrics: Metrics): void {
  const requests = metrics.counter('quillgate_requests_total', 'Requests that have ended.', [
    'method',
    'route',
    'status',
  ]);
  const durations = metrics.histogram(
    'quillgate_request_duration_seconds',
    "From a request's headers to the end of its answer.",
    ['method', 'route'],
    SHORT_SECONDS,
  );
  const refusals = metrics.counter(
    'quillgate_refusals_total',
    'Answers of 429, once for each policy that they name.',
    ['policy'],
  );
  const unavailable = metrics.counter(
    'quillgate_unavailable_total',
    'Answers of 503. The reason "overloaded" is shedding.',
    ['reason'],
  );
  // Start each series at 0, since Prometheus does not count a series' first sample as an increase.
  for (const reason of ['overloaded', 'storage']) unavailable.inc({ reason }, 0);

  fastify.addHook('onRequest', (request, reply, done) => {
    const labels = { method: request.method, route: request.routeOptions.url ?? 'unknown' };
    const stopTimer = durations.startTimer(labels);
    void request.closed.then(() => {
      stopTimer();
      const status = reply.raw.writableFinished ? reply.statusCode : 'hung-up';
      requests.inc({ ...labels, status }, answersOf(request));
    });
    done();
  });

  fastify.addHook('preSerialization', (request, reply, payload, done) => {
    if (reply.statusCode === 429) {
      void request.closed.then(() => {
        for (const policy of causeOf(payload).violatedPolicies ?? []) {
          refusals.inc({ policy }, answersOf(request));
        }
      });
    } else if (reply.statusCode === 503) {
      unavailable.inc({ reason: causeOf(payload).reason ?? 'unknown' });
    }
    done(null, payload);
  });
}

function answersOf({ copies = 0 }: FastifyRequest): number {
  return 1 + copies;
}

function causeOf(payload: unknown): { violatedPolicies?: string[]; reason?: string } {
  return (payload as Partial<ErrorBody>).details ?? {};
}
