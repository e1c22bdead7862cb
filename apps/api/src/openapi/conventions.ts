import { STATUS_CODES } from 'node:http';
import type { OpenAPIObject } from '@nestjs/swagger';
import { ERROR_CODES, type ErrorName } from '#errors';
import { ErrorSchema, referenceTo } from './answers.js';
import { type Response, type Route, routesOf } from './operations.js';

type Applies = (route: Route, status: string) => boolean;

const always: Applies = () => true;
const hasBearer: Applies = ({ operation }) => Boolean(operation.security?.length);
const hasKey: Applies = ({ operation }) =>
  ['key', 'admin', 'recipient'].includes(operation['x-access'] ?? '');
const hasBody: Applies = ({ operation }) => operation.requestBody !== undefined;
const takes =
  (header: string): Applies =>
  ({ operation }) =>
    operation.parameters?.some(({ name }) => name === header) ?? false;
const waits: Applies = (route, status) =>
  status === '202' || (route.method === 'get' && takes('Prefer')(route, status));
const isFile: Applies = ({ operation }, status) =>
  operation.responses[status]?.content?.['*/*'] !== undefined;
const isRead: Applies = (route, status) =>
  route.method === 'get' && status === '200' && hasBearer(route, status);
const isSave: Applies = ({ method }) => method === 'put' || method === 'patch';

const IF_MATCH = {
  name: 'If-Match',
  in: 'header',
  description: 'The `ETag` that you read. If someone has edited it since, the answer is 412.',
  schema: { type: 'string' },
};

/** Each header's type and meaning, and the successful responses that can have it. */
const HEADERS = {
  'X-Request-Id': ['string', 'Identifies the request in the logs.', always],
  'RateLimit-Policy': ['string', 'The rate limits that apply.', hasKey],
  'RateLimit-Limit': ['integer', 'The limit of the window with the least left.', hasKey],
  'RateLimit-Remaining': ['integer', 'The requests left in that window.', hasKey],
  'RateLimit-Reset': ['integer', 'Seconds until that window frees a place.', hasKey],
  'X-RateLimit-Limit': ['integer', 'The same as `RateLimit-Limit`.', hasKey],
  'X-RateLimit-Remaining': ['integer', 'The same as `RateLimit-Remaining`.', hasKey],
  'X-RateLimit-Reset': ['integer', '`RateLimit-Reset` as Unix time.', hasKey],
  ETag: [
    'string',
    'Send it as `If-None-Match` to get a 304 if nothing changed, or as `If-Match` with a change.',
    (route, status) => isRead(route, status) || isSave(route, status),
  ],
  'Content-Disposition': ['string', "The file's name.", isFile],
  Location: ['string', 'Where to ask for the outcome.', (_, status) => status === '202'],
  'Retry-After': ['integer', 'The seconds to wait before the next request.', waits],
  'Preference-Applied': [
    'string',
    '`respond-async`, if that was asked for.',
    (route, status) => status === '202' && takes('Prefer')(route, status),
  ],
  'Idempotent-Replayed': ['boolean', "This is the first call's answer.", takes('Idempotency-Key')],
  'QGW-Should-Retry': ['boolean', 'Whether sending the same request again can help.', () => false],
} satisfies Record<string, [string, string, Applies]>;

type Header = keyof typeof HEADERS;

const RETRY_HEADERS: Header[] = ['Retry-After', 'QGW-Should-Retry'];
const LIMIT_HEADERS = (Object.keys(HEADERS) as Header[]).filter((name) => /RateLimit/.test(name));

/** The errors that follow from a route's kind, each with an example. Any other is `default`. */
const ERRORS: Record<string, [ErrorName, string, Applies, Header[]?]> = {
  400: ['INVALID_REQUEST', 'limit must be a whole number from 1 to 200.', always],
  401: ['UNAUTHENTICATED', 'The API key is not valid.', hasBearer],
  403: ['FORBIDDEN', 'The organization is suspended.', hasKey],
  404: ['NOT_FOUND', 'The resource was not found.', ({ path }) => path.includes('{')],
  409: [
    'IDEMPOTENCY_CONFLICT',
    'The first call is still open.',
    takes('Idempotency-Key'),
    RETRY_HEADERS,
  ],
  412: ['WRONG_STATE', 'It was changed since you read it, so nothing was saved.', isSave],
  413: ['TOO_LARGE', 'The request is too large.', hasBody],
  422: [
    'DOCUMENT_REJECTED',
    'The document is not a PDF.',
    takes('Idempotency-Key'),
    ['QGW-Should-Retry'],
  ],
  429: [
    'RATE_LIMITED',
    'Rate limit exceeded. Please retry after 45 seconds.',
    hasKey,
    [...RETRY_HEADERS, ...LIMIT_HEADERS],
  ],
  503: ['UNAVAILABLE', 'The service is overloaded.', hasBearer, RETRY_HEADERS],
  default: ['INTERNAL', 'Something went wrong.', always, RETRY_HEADERS],
};

/** Adds what all routes share: their errors, their response headers, and the form of pairs. */
export function describeConventions(document: OpenAPIObject): void {
  for (const route of routesOf(document)) {
    const { operation } = route;
    operation.security ??= [];
    if (isSave(route, '200')) (operation.parameters ??= []).push(IF_MATCH);
    for (const parameter of operation.parameters ?? []) {
      if (parameter.in !== 'query' || parameter.schema?.type !== 'object') continue;
      Object.assign(parameter, { style: 'deepObject', explode: true });
    }
    for (const [status, response] of Object.entries(operation.responses)) {
      const names = (Object.keys(HEADERS) as Header[]).filter((name) =>
        HEADERS[name][2](route, status),
      );
      response.headers = { ...headersOf(names), ...response.headers };
      response.description ||= `${STATUS_CODES[status]}.`;
    }
    if (isRead(route, '200')) operation.responses[304] = { description: 'Not Modified.' };
    for (const [status, [, , applies]] of Object.entries(ERRORS)) {
      if (!applies(route, status)) continue;
      operation.responses[status] ??= {
        $ref: `#/components/responses/${nameOf(status)}`,
      } as Response;
    }
  }
  const headers = Object.entries(HEADERS).map(([name, [type, description]]) => [
    name,
    { description, schema: { type } },
  ]);
  const responses = Object.keys(ERRORS).map((status) => [nameOf(status), errorResponse(status)]);
  Object.assign(document.components!, {
    headers: Object.fromEntries(headers) as object,
    responses: Object.fromEntries(responses) as object,
  });
}

function nameOf(status: string): string {
  return STATUS_CODES[status]?.replaceAll(' ', '') ?? 'OtherError';
}

function headersOf(names: Header[]): object {
  return Object.fromEntries(names.map((name) => [name, { $ref: `#/components/headers/${name}` }]));
}

function errorResponse(status: string): Response {
  const [name, message, , headers = []] = ERRORS[status]!;
  const { code, statuses } = ERROR_CODES[name];
  const title = STATUS_CODES[status];
  const error = title ?? STATUS_CODES[statuses[0]];
  const example = { error, code, name, message, details: {}, requestId: 'req_0195f3a1' };
  return {
    description: `${title ?? 'Any other error'}. \`code\` and \`details\` name the cause.`,
    headers: headersOf(['X-Request-Id', ...headers]),
    content: { 'application/json': { schema: referenceTo(ErrorSchema), example } },
  };
}
