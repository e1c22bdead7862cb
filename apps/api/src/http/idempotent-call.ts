import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import { ApiHeader } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { InvalidField } from '#errors';
import type { IdempotentCall, Once } from '#idempotency';
import { Deadline } from '#lifecycle';

const HEADER = 'Idempotency-Key';
const MAX_KEY_LENGTH = 255;

export function Idempotent(): MethodDecorator {
  const description = 'For 24 hours, a repeat with this key gets the first answer again.';
  return ApiHeader({ name: HEADER, description });
}

export function idempotentCallOf(request: FastifyRequest): IdempotentCall {
  const header = request.headers[HEADER.toLowerCase()] as string | undefined;
  const quoted = header && /^"(.*)"$/.exec(header)?.[1];
  const idempotencyKey = quoted?.replace(/\\(["\\])/g, '$1') ?? header;
  if (idempotencyKey === '' || (idempotencyKey?.length ?? 0) > MAX_KEY_LENGTH) {
    throw new InvalidField(HEADER, `must be 1 to ${MAX_KEY_LENGTH} characters`);
  }
  return { idempotencyKey, received: request.received ?? Deadline.in(0) };
}

export const TheCall = createParamDecorator((_: unknown, context: ExecutionContext) =>
  idempotentCallOf(context.switchToHttp().getRequest()),
);

export function markReplay<Result>(
  reply: FastifyReply,
  { result, replayed }: Once<Result>,
): Result {
  if (replayed) void reply.header('Idempotent-Replayed', 'true');
  return result;
}
