import { api } from '../api/call.js';
import { useAction } from '../api/hooks.js';
import { replaceSession } from './session-store.js';

export function useSignOut(): () => void {
  const action = useAction(() => api('DELETE /dashboard/api/session'), {
    onSuccess: () => replaceSession(null),
  });
  return () => action.mutate();
}
