import {
  applyDecorators,
  createParamDecorator,
  type ExecutionContext,
  HttpCode,
} from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiConsumes, ApiOperation } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { Caller, RequestClass } from '#accounts';
import { type Answers, describeAnswers } from '../openapi/answers.js';

export interface EndpointConfig {
  /** `key` is any API key, `admin` one with that role, and `operator` the admin token. */
  access: 'key' | 'admin' | 'operator';
  /** Which of a key's limits the request counts against. */
  class?: RequestClass;
  /** Takes `multipart/form-data` too. With `documents`, the body may be large. */
  upload?: 'documents' | 'small-file';
}

declare module 'fastify' {
  interface FastifyContextConfig {
    endpoint?: EndpointConfig;
  }
  interface FastifyRequest {
    caller?: Caller;
  }
}

/** Declares a route once, for the hooks that guard it and for the OpenAPI document. */
export function Endpoint(
  summary: string,
  {
    answers,
    description,
    ...endpoint
  }: EndpointConfig & { answers: Answers; description?: string },
): MethodDecorator {
  return applyDecorators(
    RouteConfig({ endpoint }),
    HttpCode(Number(Object.keys(answers)[0])),
    ApiOperation({
      summary,
      description,
      'x-access': endpoint.access,
      'x-class': endpoint.class,
    } as object),
    ApiBearerAuth(endpoint.access === 'operator' ? 'adminToken' : 'apiKey'),
    ...(endpoint.upload ? [ApiConsumes('application/json', 'multipart/form-data')] : []),
    ...describeAnswers(answers),
  );
}

export const TheCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().caller,
);
