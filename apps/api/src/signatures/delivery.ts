import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import Negotiator from 'negotiator';
import type { Delivery, Patience } from '#signatures';
import { idempotentCallOf } from '../http/idempotent-call.js';
import { inAnyCase } from '../input/any-case.js';

export const PREFER = { name: 'Prefer', description: '`respond-async`, or `wait=N` in seconds.' };
export const PREFER_WAIT = {
  name: 'Prefer',
  description: '`wait=N` waits up to 25 seconds for it to end.',
};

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

export function prefersPdf(request: FastifyRequest): boolean {
  const offered = ['application/json', 'application/pdf'];
  return new Negotiator(request).mediaType(offered) === 'application/pdf';
}

export function asksForFile(request: FastifyRequest): boolean {
  const { include } = request.query as { include?: string };
  return inAnyCase(['content'], include) === 'content' || prefersPdf(request);
}

function hangUpOf(context: ExecutionContext): AbortSignal {
  const { request, raw } = context.switchToHttp().getResponse<FastifyReply>();
  const hungUp = new AbortController();
  void request.closed.then(() => raw.writableEnded || hungUp.abort());
  return hungUp.signal;
}

export const TheHangUp = createParamDecorator((_: unknown, context: ExecutionContext) =>
  hangUpOf(context),
);

/** Set for a GET with `Prefer: wait=N`. */
export const ThePatience = createParamDecorator(
  (_: unknown, context: ExecutionContext): Patience | undefined => {
    const { headers } = context.switchToHttp().getRequest<FastifyRequest>();
    const { waitSeconds } = preferences(headers.prefer);
    return waitSeconds ? { waitSeconds, hungUp: hangUpOf(context) } : undefined;
  },
);

export const TheDelivery = createParamDecorator(
  (_: unknown, context: ExecutionContext): Delivery => {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    return {
      ...preferences(request.headers.prefer),
      ...idempotentCallOf(request),
      includeFile: asksForFile(request),
      hungUp: hangUpOf(context),
    };
  },
);
