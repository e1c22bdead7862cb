import type { Deed } from '#dashboard-routes';
import { useApi } from '../../api/hooks.js';

export interface Deeds {
  /** False until they are known, so that no one is left out by mistake. */
  isKnown: boolean;
  /** `by` is such as `by Ada` or `by the API key Shop`. */
  of: (action: Deed['action']) => { at: string; by: string } | undefined;
}

/** Who cancelled or erased a signature or a batch. They are read again when `version` changes. */
export function useDeeds(id: string, version: string | undefined): Deeds {
  const request = { id, version };
  const { data } = useApi('GET /dashboard/api/resources/{id}/deeds', request, {
    enabled: version !== undefined,
  });
  return {
    isKnown: data !== undefined,
    of: (action) => {
      const deed = data?.data.find((each) => each.action === action);
      return deed && { at: deed.createdAt, by: `by ${nameOf(deed.actor)}` };
    },
  };
}

function nameOf({ type, name }: Deed['actor']): string {
  if (type === 'operator') return 'the operator';
  return type === 'apiKey' ? `the API key “${name}”` : name;
}
