import {
  applyDecorators,
  createParamDecorator,
  type ExecutionContext,
  HttpCode,
} from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import { ApiBearerAuth, ApiConsumes, ApiHeader, ApiOperation } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import type { Caller, RequestClass } from '#accounts';
import { type Answers, describeAnswers } from '../openapi/answers.js';

export const WORKSPACE_HEADER = 'QGW-Workspace';

const WORKSPACE_PARAMETER = {
  name: WORKSPACE_HEADER,
  description: "For an `admin` key: the id of another of its organization's workspaces to act in.",
};

/** Which of a key's limits a request counts against. `unlimited` is never refused by any. */
export type EndpointClass = RequestClass | 'unlimited';

interface KeyAccess {
  /** `key` is any API key, and `admin` one with that role. A member's session stands for one. */
  access: 'key' | 'admin';
  class: EndpointClass;
}

interface SessionAccess {
  /** `member` is anyone signed in, and `manager` an owner or admin. No key will do. */
  access: 'member' | 'manager';
  class: RequestClass;
}

export type CallerAccess = KeyAccess | SessionAccess;

/** Anyone, but for another site's page. The handler does its own throttling. */
interface VisitorAccess {
  access: 'visitor';
  class?: never;
}

interface OperatorAccess {
  access: 'operator';
  class?: never;
}

export type EndpointConfig = (CallerAccess | VisitorAccess | OperatorAccess) & {
  /** Takes `multipart/form-data` too. With `documents`, the body may be large. */
  upload?: 'documents' | 'small-file';
};

declare module 'fastify' {
  interface FastifyContextConfig {
    endpoint?: EndpointConfig;
  }
  interface FastifyRequest {
    caller?: Caller;
    /** The endpoint's class, but `bulk` where a bulk key calls one of class `sign`. */
    requestClass?: EndpointClass;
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
    ...(endpoint.access === 'operator' ? [] : [ApiHeader(WORKSPACE_PARAMETER)]),
    ...(endpoint.upload ? [ApiConsumes('application/json', 'multipart/form-data')] : []),
    ...describeAnswers(answers),
  );
}

/** The same for a route that is the dashboard's alone, and in no OpenAPI document. */
export function DashboardEndpoint(
  status: number,
  endpoint: SessionAccess | VisitorAccess | OperatorAccess,
): MethodDecorator {
  return applyDecorators(RouteConfig({ endpoint }), HttpCode(status));
}

export const TheCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().caller,
);
