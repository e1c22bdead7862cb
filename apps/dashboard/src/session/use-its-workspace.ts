import { notifications } from '@mantine/notifications';
import type { UseQueryResult } from '@tanstack/react-query';
import { useEffect, useEffectEvent } from 'react';
import { useApi } from '../api/hooks.js';
import { useSession } from './use-session.js';

/**
 * For the query of a page that shows one resource. If that is in another of the organization's
 * workspaces, the dashboard moves there, and the query goes on loading meanwhile.
 */
export function useItsWorkspace<Data>(
  id: string,
  query: UseQueryResult<Data>,
): Pick<UseQueryResult<Data>, 'data' | 'error' | 'refetch'> {
  const { workspace, switchWorkspace } = useSession();
  const { data, error, refetch } = query;
  const isMissing = data === undefined && error?.status === 404;
  const home = useApi(
    'GET /dashboard/api/resources/{id}/workspace',
    { id },
    { enabled: isMissing },
  );
  const other = isMissing && home.data?.id !== workspace.id ? home.data : undefined;

  const move = useEffectEvent(() => {
    if (!other) return;
    switchWorkspace(other.id);
    notifications.show({ message: `You are now in ${other.name}, the workspace of this link.` });
  });
  useEffect(() => move(), [other?.id]);

  return { data, refetch, error: isMissing && (home.isPending || other) ? null : error };
}
