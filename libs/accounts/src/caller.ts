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
