import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { Config } from '#config';
import { Log } from '#log';
import { Metrics, Traces } from '#telemetry';
import { addMetricsRoute } from './metrics-route.js';
import { addRequestMetrics } from './request-metrics.js';
import { addRequestSpans } from './request-spans.js';

/**
 * Adds the hooks for metrics and traces only if they are collected, so that requests do not pay for
 * them otherwise.
 */
export function observeRequests(app: NestFastifyApplication): void {
  const fastify = app.getHttpAdapter().getInstance();
  const { metricsToken } = app.get(Config);
  if (metricsToken) {
    addRequestMetrics(fastify, app.get(Metrics));
    addMetricsRoute(fastify, metricsToken, app.get(Metrics), app.get(Log));
  }
  const traces = app.get(Traces);
  if (traces.isOn) addRequestSpans(fastify, traces);
}
