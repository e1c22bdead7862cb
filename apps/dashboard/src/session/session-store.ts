import type { Session } from '#dashboard-routes';
import { queryClient } from '../api/query-client.js';

/** The session's query key. A value of `null` means signed out. */
export const SESSION_KEY = ['session'];
const WORKSPACE_ITEM = 'quillgate.workspace';

/** Tells the other tabs that this one has a session, which they share. */
export const signIns = new BroadcastChannel('quillgate.sign-ins');

/** A session that has ended is kept, and with it the page, until someone signs in again. */
export type KeptSession = Session & { hasEnded?: boolean };

export function currentSession(): KeptSession | null | undefined {
  return queryClient.getQueryData<KeptSession | null>(SESSION_KEY);
}

/** A late refusal of an earlier session does not end the present one. */
export function endSession({ csrfToken }: Session): void {
  const session = currentSession();
  if (session?.csrfToken === csrfToken) replaceSession({ ...session, hasEnded: true });
}

/** Also clears everything that was cached for another member. */
export function replaceSession(session: KeptSession | null): void {
  const isSameMember = session?.member.id === currentSession()?.member.id;
  void queryClient.cancelQueries({ queryKey: SESSION_KEY });
  queryClient.setQueryData(SESSION_KEY, session);
  if (!isSameMember) queryClient.removeQueries({ queryKey: ['api'] });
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
