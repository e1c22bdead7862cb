import { ROUTES, type Routes } from './api-types.js';
import { etagOf } from './etags.js';
import type { Deadline } from './http/deadline.js';
import type { Request, Route, RouteFacts, Transport } from './http/transport.js';
import { type CallOptions, type SaveOptions, splitOptions } from './options.js';

/** The largest page size, since each page counts against the read limit. */
const PAGE_SIZE = 200;

interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}

type Arguments<R extends Route> = [
  ...Routes[R]['args'],
  options?: Routes[R]['query'] &
    CallOptions &
    (R extends `${'PUT' | 'PATCH'} ${string}` ? SaveOptions : unknown),
];
type ListRoute = { [R in Route]: Routes[R]['answer'] extends Page<unknown> ? R : never }[Route];
type Item<R extends Route> = Routes[R]['answer'] extends Page<infer Each> ? Each : never;

/**
 * Takes the path's ids, then the body if there is one, then one object with the query and
 * `CallOptions`.
 */
export type Method<R extends Route> = (...args: Arguments<R>) => Promise<Routes[R]['answer']>;
/** Every item, newest first. Pages are fetched as they are needed, each with its own deadline. */
export type ListMethod<R extends Route> = (...args: Arguments<R>) => AsyncGenerator<Item<R>, void>;

export type Resource<Table extends Record<string, Route>> = {
  readonly [Name in keyof Table]: Name extends `list${string}`
    ? ListMethod<Table[Name]>
    : Method<Table[Name]>;
};

export function resourceOf<Table extends Record<string, Route>>(
  transport: Transport,
  table: Table,
): Resource<Table> {
  const methods = Object.entries(table).map(([name, route]) => [
    name,
    name.startsWith('list') ? listOf(transport, route as ListRoute) : methodOf(transport, route),
  ]);
  return Object.fromEntries(methods) as Resource<Table>;
}

export function methodOf<R extends Route>(transport: Transport, route: R): Method<R> {
  return async (...given) => {
    const [call, request] = requestOf(route, given);
    const reply = await transport.within(call, (deadline) =>
      transport.send(route, request, deadline),
    );
    return reply.value;
  };
}

export function listOf<R extends ListRoute>(transport: Transport, route: R): ListMethod<R> {
  return (...given) => {
    const [call, request] = requestOf(route, given);
    return itemsOf(request, (page) =>
      transport.within(call, (deadline) => transport.send(route, page, deadline)),
    );
  };
}

/** Lists items within the deadline of a longer call. */
export function listWithin<R extends ListRoute>(
  transport: Transport,
  route: R,
  request: Request<R>,
  deadline: Deadline,
): AsyncGenerator<Item<R>, void> {
  return itemsOf(request, (page) => transport.send(route, page, deadline));
}

async function* itemsOf<R extends Route>(
  request: Request<R>,
  send: (request: Request<R>) => Promise<{ value: unknown }>,
): AsyncGenerator<Item<R>, void> {
  for (let query = { limit: PAGE_SIZE, ...(request.query as object) } as object; ;) {
    const page = (await send({ ...request, query })).value as Page<Item<R>>;
    yield* page.data;
    if (!page.nextCursor) return;
    query = { ...query, after: page.nextCursor };
  }
}

function requestOf<R extends Route>(route: R, given: unknown[]): [CallOptions, Request<R>] {
  const facts: RouteFacts = ROUTES[route];
  const count = route.split('{').length - 1 + (facts.body ? 1 : 0);
  const args = Array.from({ length: count }, (_, index) => given[index]) as Routes[R]['args'];
  const [call, { ifMatch, ...query }] = splitOptions(given[count] as SaveOptions | undefined);
  const headers =
    ifMatch === undefined
      ? undefined
      : { 'If-Match': typeof ifMatch === 'string' ? ifMatch : etagOf(ifMatch) };
  return [call, { args, query, headers, idempotencyKey: call.idempotencyKey }];
}
