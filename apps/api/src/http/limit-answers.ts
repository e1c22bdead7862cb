import type { FastifyReply } from 'fastify';
import { ERROR_CODES } from '#errors';
import type { ErrorBody } from '#http-server';
import type { Policy, Refusal, WindowStatus } from '#limits';

const POLICY_HEADER = 'RateLimit-Policy';
const BACKLOG_POLICY = /^"backlog";q=(\d+)$/;

export function describePolicies(reply: FastifyReply, policies: Policy[]): void {
  const items = policies.map(({ name, limit, seconds }) => `"${name}";q=${limit};w=${seconds}`);
  void reply.header(POLICY_HEADER, items.join(', '));
}

export function describeWindow(reply: FastifyReply, window: WindowStatus, nowMs: number): void {
  const { limit, remaining } = window;
  const freesInMs = Math.max(1, window.freesInMs);
  void reply.headers({
    'RateLimit-Limit': limit,
    'RateLimit-Remaining': remaining,
    'RateLimit-Reset': Math.ceil(freesInMs / 1000),
    'X-RateLimit-Limit': limit,
    'X-RateLimit-Remaining': remaining,
    'X-RateLimit-Reset': Math.ceil((nowMs + freesInMs) / 1000),
  });
}

/** Presents a full backlog as a full window, so that `Remaining` does not suggest there is room. */
export function fullBacklogOf(reply: FastifyReply): WindowStatus | undefined {
  const quota = BACKLOG_POLICY.exec(reply.getHeader(POLICY_HEADER) as string)?.[1];
  if (quota === undefined) return undefined;
  const freesInMs = Number(reply.getHeader('Retry-After')) * 1000;
  return { limit: Number(quota), remaining: 0, freesInMs };
}

/** Sends the 429 without throwing, because a stack trace would be much of a refusal's cost. */
export function sendRefusal(reply: FastifyReply, refusal: Refusal, nowMs: number): void {
  const { violatedPolicies, retryAfter, window } = refusal;
  const body: ErrorBody = {
    error: 'Too Many Requests',
    code: ERROR_CODES.RATE_LIMITED.code,
    name: 'RATE_LIMITED',
    message: `Rate limit exceeded. Please retry after ${retryAfter} seconds.`,
    details: { violatedPolicies },
    requestId: reply.request.id,
  };
  describeWindow(reply, window, nowMs);
  void reply
    .status(429)
    .headers({ 'Retry-After': retryAfter, 'QGW-Should-Retry': 'true' })
    .send(body);
}
