import type { Session } from '#dashboard-routes';
import { queryClient } from '../api/query-client.js';

/** The session's query key. A value of `null` means signed out. */
export const SESSION_KEY = ['session'];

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

type Workspace = Session['workspaces'][number];

/** Storage is read only once, so that switching workspace in another tab does not affect this one. */
const chosenWorkspaces = new Map<string, Workspace>();
const itemOf = ({ organization }: Session): string => `quillgate.workspace.${organization.id}`;

export function chooseWorkspace(session: Session, workspace: Workspace): Workspace {
  chosenWorkspaces.set(itemOf(session), workspace);
  localStorage.setItem(itemOf(session), JSON.stringify(workspace));
  return workspace;
}

/** The chosen workspace, even a deleted one: a call must never go to another in its place. */
export function workspaceOf(session: Session): Workspace {
  const chosen = chosenWorkspaces.get(itemOf(session)) ?? firstChoice(session);
  return session.workspaces.find(({ id }) => id === chosen.id) ?? chosen;
}

function firstChoice(session: Session): Workspace {
  const stored = JSON.parse(localStorage.getItem(itemOf(session)) ?? 'null') as Workspace | null;
  return chooseWorkspace(session, stored ?? session.workspaces[0]!);
}
