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
import type { RecipientCaller } from '#signing-requests';
import { type Answers, describeAnswers } from '../openapi/answers.js';

export const WORKSPACE_HEADER = 'QGW-Workspace';

const WORKSPACE_PARAMETER = {
  name: WORKSPACE_HEADER,
  description: "For an `admin` key: the id of another of its organization's workspaces to act in.",
};

const OTHER_TOKENS: Partial<Record<EndpointConfig['access'], string>> = {
  operator: 'adminToken',
  recipient: 'recipientToken',
};

/** The class of rate limits that a request counts against. No limit refuses `unlimited`. */
export type EndpointClass = RequestClass | 'unlimited';

interface KeyAccess {
  /** `key` admits any API key or signed-in member. `admin` admits admin keys, owners and admins. */
  access: 'key' | 'admin';
  class: EndpointClass;
}

export type Hindrance = 'suspended' | 'second-factor-required';

interface SessionAccess {
  /** `member` admits anyone signed in, and `manager` an owner or admin. API keys are refused. */
  access: 'member' | 'manager';
  class: RequestClass;
  /** What keeps a member out of every other route, but not out of this one. */
  despite?: Hindrance[];
}

export type CallerAccess = KeyAccess | SessionAccess;

/** For the token in a link to a signing request. */
export interface RecipientAccess {
  access: 'recipient';
  class: 'read' | 'write';
}

/** Open to anyone, except cross-site requests. The handler does its own throttling. */
interface VisitorAccess {
  access: 'visitor';
  class?: never;
}

interface OperatorAccess {
  access: 'operator';
  class?: never;
}

export type EndpointConfig = (CallerAccess | RecipientAccess | VisitorAccess | OperatorAccess) & {
  /** Takes `multipart/form-data` too. With `documents` or `picture`, the body may be large. */
  upload?: 'documents' | 'picture' | 'small-file';
  /** Takes JSON alone, which may have pictures in it. */
  hasDrawings?: boolean;
  /** Takes JSON alone, whose `content` is a trusted list. */
  hasList?: boolean;
  /** Is of the class `sign`, but puts no signature in the queue. */
  admitsNothing?: boolean;
};

declare module 'fastify' {
  interface FastifyContextConfig {
    endpoint?: EndpointConfig;
  }
  interface FastifyRequest {
    caller?: Caller;
    recipient?: RecipientCaller;
    /** The caller's or the recipient's. The request takes from this organization's shares. */
    organizationId?: string;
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
    ApiBearerAuth(OTHER_TOKENS[endpoint.access] ?? 'apiKey'),
    ...(OTHER_TOKENS[endpoint.access] ? [] : [ApiHeader(WORKSPACE_PARAMETER)]),
    ...(endpoint.upload ? [ApiConsumes('application/json', 'multipart/form-data')] : []),
    ...describeAnswers(answers),
  );
}

/** Like `Endpoint`, for a route that only the dashboard uses. It is left out of OpenAPI. */
export function DashboardEndpoint(
  status: number,
  endpoint: (SessionAccess | VisitorAccess | OperatorAccess) & Pick<EndpointConfig, 'upload'>,
): MethodDecorator {
  return applyDecorators(RouteConfig({ endpoint }), HttpCode(status));
}

export const TheCaller = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().caller,
);

export const TheRecipient = createParamDecorator(
  (_: unknown, context: ExecutionContext) =>
    context.switchToHttp().getRequest<FastifyRequest>().recipient,
);
