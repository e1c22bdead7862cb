import { notifications } from '@mantine/notifications';
import {
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { Page } from '#dashboard-routes';
import { useSession } from '../session/use-session.js';
import type { ApiError } from './api-error.js';
import { type Answer, api, type Request, type Route } from './call.js';
import { TheirsKept } from './conflicts.js';
import { queryClient } from './query-client.js';

type ListRoute = { [R in Route]: Answer<R> extends Page<unknown> ? R : never }[Route];
type Item<R extends Route> = Answer<R> extends Page<infer Each> ? Each : never;
export type PagedList<Row> = UseInfiniteQueryResult<Row[]>;

interface ReadOptions<Data> {
  /** Milliseconds between refreshes, or a function that computes them from the data. */
  refresh?: number | ((data: Data) => number | false);
}

function intervalOf<Data>(refresh: ReadOptions<Data>['refresh'], data?: Data): number | false {
  if (typeof refresh !== 'function') return refresh ?? false;
  return data !== undefined && refresh(data);
}

export function useApi<R extends Route>(
  route: R,
  request?: Request<R>,
  { enabled, refresh }: ReadOptions<Answer<R>> & { enabled?: boolean } = {},
): UseQueryResult<Answer<R>> {
  const { member, workspace } = useSession();
  return useQuery({
    queryKey: ['api', member.id, workspace.id, route, request],
    queryFn: () => api(route, request),
    enabled,
    refetchInterval: ({ state }) => intervalOf(refresh, state.data),
  });
}

/** A list whose `data` is the rows of every page fetched so far. */
export function useList<R extends ListRoute>(
  route: R,
  request?: Request<R>,
  { refresh }: ReadOptions<Item<R>[]> = {},
): PagedList<Item<R>> {
  const { member, workspace } = useSession();
  const rowsOf = ({ pages }: { pages: Page<Item<R>>[] }): Item<R>[] =>
    pages.flatMap(({ data }) => data);
  return useInfiniteQuery({
    queryKey: ['api', member.id, workspace.id, route, request, 'pages'],
    queryFn: async ({ pageParam }) => {
      const query = { ...(request?.query as object), after: pageParam };
      // The workspace is passed explicitly, since the user may switch to another between two pages.
      const headers = { ...request?.headers, 'QGW-Workspace': workspace.id };
      return (await api(route, { ...request, query, headers } as Request<R>)) as Page<Item<R>>;
    },
    initialPageParam: null as string | null,
    getNextPageParam: (page) => page.nextCursor,
    select: rowsOf,
    refetchInterval: ({ state }) => intervalOf(refresh, state.data && rowsOf(state.data)),
  });
}

interface ActionOptions<Result> {
  /** The notification to show on success. */
  done?: string;
  onSuccess?: (result: Result) => void;
  /** Runs in place of `onSuccess` if the person gives up their edit for someone else's. */
  onTheirsKept?: (current: Result) => void;
  /** Handles a failure, in place of the default notification. */
  onError?: (error: ApiError) => void;
}

/** A mutation. Afterwards, all the page's queries are fetched again. */
export function useAction<Result, Input = void>(
  change: (input: Input) => Promise<Result>,
  { done, onSuccess, onTheirsKept, onError }: ActionOptions<Result> = {},
): UseMutationResult<Result, ApiError, Input> {
  return useMutation({
    mutationFn: change,
    onSuccess: (result) => {
      if (done) notifications.show({ message: done, color: 'green' });
      onSuccess?.(result);
      void queryClient.invalidateQueries();
    },
    onError: (error) => {
      const { message } = error;
      if (error instanceof TheirsKept) {
        // The edit ends as if it had saved their values.
        notifications.show({ message });
        (onTheirsKept ?? onSuccess)?.(error.current as Result);
        void queryClient.invalidateQueries();
      } else if (onError) onError(error);
      else notifications.show({ message, color: 'red', autoClose: false });
    },
  });
}
