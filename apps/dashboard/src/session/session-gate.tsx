import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useReducer } from 'react';
import { ApiError } from '../api/api-error.js';
import { api } from '../api/call.js';
import { QueryState } from '../components/query-state.js';
import { DoorLayout } from '../shell/door-layout.js';
import { Admission } from './admission.js';
import {
  chooseWorkspace,
  currentSession,
  type KeptSession,
  SESSION_KEY,
  signIns,
  workspaceOf,
} from './session-store.js';
import { SignInAgain } from './sign-in-again.js';
import { SignIn } from './sign-in.js';
import { useRoleNotice } from './use-role-notice.js';
import { SessionContext } from './use-session.js';

/** How soon a new role, a suspension or a deleted workspace shows. */
const REFRESH_MS = 5000;

async function fetchSession(): Promise<KeptSession | null> {
  try {
    return await api('GET /dashboard/api/session');
  } catch (error) {
    if (!(error instanceof ApiError) || error.status !== 401) throw error;
    const kept = currentSession();
    return kept ? { ...kept, hasEnded: true } : null;
  }
}

/** The sign-in form is shown at the requested URL, so a deep link still works after signing in. */
export function SessionGate({ children }: { children: ReactNode }): ReactNode {
  const query = useQuery({
    queryKey: SESSION_KEY,
    queryFn: fetchSession,
    refetchInterval: ({ state }) => (state.data ? REFRESH_MS : false),
  });
  const [, render] = useReducer((count: number) => count + 1, 0);
  const session = query.data;
  const isSignedIn = Boolean(session && !session.hasEnded);
  useEffect(() => {
    if (isSignedIn) signIns.postMessage(null);
  }, [isSignedIn]);
  useRoleNotice(session?.member);

  if (session === null) return <SignIn />;
  if (session === undefined) {
    return (
      <DoorLayout title="Dashboard">
        <QueryState query={query}>{() => null}</QueryState>
      </DoorLayout>
    );
  }

  const active = {
    ...session,
    workspace: workspaceOf(session),
    canEdit: session.member.role !== 'member',
    switchWorkspace: (id: string) => {
      const choose = (known?: KeptSession | null): boolean => {
        const workspace = known?.workspaces.find((each) => each.id === id);
        if (workspace) chooseWorkspace(session, workspace);
        render();
        return workspace !== undefined;
      };
      // It may be newer than the session's list.
      if (!choose(session)) void query.refetch().then(({ data }) => choose(data));
    },
  };
  return (
    <SessionContext value={active}>
      <Admission key={session.member.id}>{children}</Admission>
      {session.hasEnded && <SignInAgain />}
    </SessionContext>
  );
}
