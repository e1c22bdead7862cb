import type { Session } from '#dashboard-routes';
import { queryClient } from '../api/query-client.js';

/** The session's query key. A value of `null` means signed out. */
export const SESSION_KEY = ['session'];
const WORKSPACE_ITEM = 'quillgate.workspace';

export function currentSession(): Session | null | undefined {
  return queryClient.getQueryData<Session | null>(SESSION_KEY);
}

/** Also clears everything that was cached for the previous user. */
export function replaceSession(session: Session | null): void {
  void queryClient.cancelQueries({ queryKey: SESSION_KEY });
  queryClient.setQueryData(SESSION_KEY, session);
  queryClient.removeQueries({ queryKey: ['api'] });
}

// Read only once, so that switching workspace in another tab does not affect this tab's calls.
let chosenWorkspaceId = localStorage.getItem(WORKSPACE_ITEM);

export function chooseWorkspace(id: string): void {
  chosenWorkspaceId = id;
  localStorage.setItem(WORKSPACE_ITEM, id);
}

/** The chosen workspace, or the first one if that is gone. An organization always has one. */
export function workspaceOf({ workspaces }: Session): Session['workspaces'][number] {
  return workspaces.find(({ id }) => id === chosenWorkspaceId) ?? workspaces[0]!;
}
