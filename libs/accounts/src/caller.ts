import type { KeyRole, Priority, Tier } from '#platform';
import type { Limits } from './tiers.js';

/** Who makes a request, and in which workspace. */
export interface Caller {
  organization: { id: string; name: string; tier: Tier };
  workspace: { id: string; name: string };
  apiKey: {
    id: string;
    name: string;
    role: KeyRole;
    priority: Priority;
    asyncDefault: boolean;
    expiresSecondsDefault: number | null;
  };
  limits: Limits;
  suspended: boolean;
}

/** All that a read needs to know of its caller. */
export interface Reader {
  workspace: { id: string };
}

/** Who makes a change: an organization's own caller, or the operator on its behalf. */
export type Author = Caller | { operatorFor: string };

export function organizationIdOf(by: Author): string {
  return 'operatorFor' in by ? by.operatorFor : by.organization.id;
}
