import { createContext, use } from 'react';
import type { Session } from '#dashboard-routes';

export interface ActiveSession extends Session {
  workspace: Session['workspaces'][number];
  switchWorkspace: (id: string) => void;
  /** True for owners and admins. This only hides controls: the server enforces permissions. */
  canEdit: boolean;
}

export const SessionContext = createContext<ActiveSession | null>(null);

export function useSession(): ActiveSession {
  const session = use(SessionContext);
  if (!session) throw new Error('useSession is for pages inside SessionGate.');
  return session;
}
