import type { KeyRole, MemberRole, Priority, Tier } from '#database';
import type { Limits } from './tiers.js';

/** Who makes a request, and in which workspace. */
export interface Caller {
  organization: { id: string; name: string; tier: Tier };
  workspace: { id: string; name: string };
  /** A member acts as a key with the member's own id and name. */
  apiKey: {
    id: string;
    name: string;
    role: KeyRole;
    priority: Priority;
    asyncDefault: boolean;
    expiresSecondsDefault: number | null;
  };
  /** Set for a call from the dashboard. */
  member?: { id: string; email: string; name: string; role: MemberRole; sessionHash: string };
  limits: Limits;
  suspended: boolean;
}

export type MemberCaller = Required<Caller>;

export function seesEveryWorkspace({ apiKey, member }: Caller): boolean {
  return apiKey.role === 'admin' || member !== undefined;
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
