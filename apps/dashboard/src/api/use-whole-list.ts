import { useEffect } from 'react';
import { useList } from './hooks.js';

type ShortList =
  'GET /v1/api-keys' | 'GET /v1/audit-events/actors' | 'GET /v1/credentials' | 'GET /v1/templates';

/** Fetches every page of a list, to fill a select or to look up a row's name. */
export function useWholeList<R extends ShortList>(route: R): ReturnType<typeof useList<R>> {
  const list = useList(route);
  const { data, hasNextPage, isFetching, isError, fetchNextPage } = list;
  useEffect(() => {
    if (hasNextPage && !isFetching && !isError) void fetchNextPage();
  }, [data, hasNextPage, isFetching, isError, fetchNextPage]);
  return list;
}
