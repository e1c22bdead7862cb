import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Delivery } from '#signatures';
import { idempotentCallOf } from '../http/idempotent-call.js';

/** Reads `Prefer` (RFC 7240). Preferences that are unknown or malformed are ignored. */
function preferences(header: unknown): Pick<Delivery, 'respondAsync' | 'waitSeconds'> {
  const tokens = String(header)
    .split(/[,;]/)
    .map((token) => token.trim().toLowerCase());
  const wait = tokens.map((token) => /^wait\s*=\s*"?(\d+)"?$/.exec(token)?.[1]).find(Boolean);
  return {
    respondAsync: tokens.includes('respond-async'),
    waitSeconds: wait === undefined ? undefined : Number(wait),
  };
}

export const TheDelivery = createParamDecorator(
  (_: unknown, context: ExecutionContext): Delivery => {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const response = context.switchToHttp().getResponse<FastifyReply>().raw;
    const hungUp = new AbortController();
    if (response.destroyed) hungUp.abort();
    response.once('close', () => response.writableFinished || hungUp.abort());
    return {
      ...preferences(request.headers.prefer),
      ...idempotentCallOf(request),
      includePdf: (request.query as { include?: string }).include === 'content',
      hungUp: hungUp.signal,
    };
  },
);
