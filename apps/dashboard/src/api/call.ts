import type { Routes as ApiRoutes } from '#api-types';
import type { DashboardRoutes } from '#dashboard-routes';
import { currentSession, endSession, SESSION_KEY, workspaceOf } from '../session/session-store.js';
import { ApiError } from './api-error.js';
import { editsIn } from './changed-fields.js';
import { saveFrom } from './conflicts.js';
import { queryClient } from './query-client.js';
import { postOnce } from './repeats.js';

type Routes = ApiRoutes & DashboardRoutes;
export type Route = keyof Routes;
export type Answer<R extends Route> = Routes[R]['answer'];

type QueryValue = string | Record<string, string> | null;

type Ids<R> = R extends `${string}{${infer Name}}${infer Rest}`
  ? Record<Name, string> & Ids<Rest>
  : unknown;

/** What a PUT or PATCH needs. */
interface Edit {
  /** The resource, as the service gave it when the person began to edit. */
  seen: object;
}

/** The path parameters, such as `id`, and the call's other options. */
export type Request<R extends Route> = Ids<R> &
  (R extends `${'PUT' | 'PATCH'} ${string}` ? Edit : unknown) & {
    body?: Exclude<Routes[R]['args'][number], string> | FormData;
    /** An empty value is left out. */
    query?: Routes[R]['query'];
    headers?: Record<string, string>;
    signal?: AbortSignal;
  };

/** Calls a route as the signed-in member, in the chosen workspace. Throws an `ApiError`. */
export function api<R extends Route>(route: R, request?: Request<R>): Promise<Answer<R>> {
  if (/^(PUT|PATCH) /.test(route)) return save(route, request as Request<R> & Edit);
  const session = currentSession();
  if (!session || !route.startsWith('POST /v1/')) return answerOf(route, request);
  return postOnce(`${workspaceOf(session).id} ${route}`, request, (key) => {
    const headers = { 'Idempotency-Key': key, ...request?.headers };
    return answerOf(route, { ...request, headers } as Request<R>);
  });
}

function save<R extends Route>(route: R, request: Request<R> & Edit): Promise<Answer<R>> {
  const { seen, body, headers, id } = request as Request<R> & Edit & { id?: string };
  // A recipient is read with its request.
  const source = route.replace(/^\w+/, 'GET').replace('/recipients/{recipientId}', '') as R;
  const canMerge = route === source.replace('GET', 'PATCH') && !(body instanceof FormData);
  return saveFrom({
    target: `${source} ${id}`,
    seen,
    read: () => answerOf(source, { ...request, body: undefined }) as Promise<object>,
    write: (condition, isForced) =>
      answerOf(route, {
        ...request,
        body: isForced && canMerge ? editsIn(body as object, seen) : body,
        headers: { ...headers, ...condition },
      }) as Promise<object>,
  }) as Promise<Answer<R>>;
}

async function answerOf<R extends Route>(route: R, request?: Request<R>): Promise<Answer<R>> {
  const response = await send(route, request);
  return (response.status === 204 ? undefined : await response.json()) as Answer<R>;
}

export async function fetchFile<R extends Route>(route: R, request: Request<R>): Promise<Blob> {
  return (await send(route, request)).blob();
}

/** Saves a route's answer as a file. */
export async function download<R extends Route>(
  route: R,
  request: Request<R>,
  fileName: string,
): Promise<void> {
  saveAs(await fetchFile(route, request), fileName);
}

export function saveAs(file: Blob, fileName: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

async function send<R extends Route>(route: R, request?: Request<R>): Promise<Response> {
  const [method, template] = route.split(' ') as [string, string];
  const { body, query, headers, signal } = request ?? {};
  const ids = request as unknown as Record<string, string>;
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(ids[name]!));
  const url = new URL(path, location.origin);
  for (const [name, value] of Object.entries<QueryValue>(query ?? {})) {
    if (value == null || value === '') continue;
    if (typeof value !== 'object') url.searchParams.set(name, value);
    else for (const key of Object.keys(value)) url.searchParams.set(`${name}[${key}]`, value[key]!);
  }

  const session = currentSession();
  // These must still work after the chosen workspace is deleted.
  const isInWorkspace = !/^\/dashboard\/api\/(session|second-factor)/.test(path);
  const isJson = body !== undefined && !(body instanceof FormData);
  const response = await fetch(url, {
    method,
    signal,
    cache: 'no-store',
    body: isJson ? JSON.stringify(body) : body,
    headers: {
      ...(isJson && { 'Content-Type': 'application/json' }),
      ...(session && isInWorkspace && { 'QGW-Workspace': workspaceOf(session).id }),
      ...(session && method !== 'GET' && { 'QGW-CSRF': session.csrfToken }),
      'QGW-Inline-ETags': 'true',
      ...headers,
    },
  }).catch(() => {
    const doubt = method === 'GET' ? '' : ' If only its answer was lost, this is already done.';
    throw new ApiError(0, `The service could not be reached. Check your connection.${doubt}`);
  });

  if (response.ok) return response;
  if (response.status === 401 && session && !session.hasEnded) {
    endSession(session);
    throw new ApiError(401, 'Your session had ended, so this was not done. Try it again.');
  }
  // The session tells of a new role, a suspension, a demand for a second factor or a deleted workspace.
  if ([403, 404].includes(response.status) && session && isInWorkspace) {
    void queryClient.invalidateQueries({ queryKey: SESSION_KEY });
  }
  throw await ApiError.of(response);
}
