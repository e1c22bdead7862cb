import { type Rows, type Tier, versioned } from '#database';
import { type LimitName, type LimitOverrides, type Limits, limitsOf } from './tiers.js';

/** `null` restores the tier's value. */
export type LimitChanges = Partial<Record<LimitName, number | null>>;

/** An organization as the operator sees it. */
export interface Organization {
  id: string;
  name: string;
  tier: Tier;
  suspended: boolean;
  requireSecondFactor: boolean;
  /** The operator's overrides. */
  limits: LimitOverrides;
  effectiveLimits: Limits;
  createdAt: Date;
}

/** An organization as its own callers see it, with the limits that are in effect. */
export type OwnOrganization = Pick<
  Organization,
  'id' | 'name' | 'tier' | 'limits' | 'requireSecondFactor' | 'createdAt'
>;

export interface NewOrganization extends Organization {
  workspaceId: string;
  apiKey: { id: string; secret: string };
  ownerInviteToken?: string;
}

export interface OrganizationChanges {
  name?: string;
  tier?: Tier;
  suspended?: boolean;
  requireSecondFactor?: boolean;
  /** `null` drops every override. */
  limits?: LimitChanges | null;
}

export function applyLimitChanges(
  overrides: LimitOverrides,
  changes: LimitChanges | null = {},
): LimitOverrides {
  const merged = changes === null ? {} : { ...overrides, ...changes };
  return Object.fromEntries(Object.entries(merged).filter(([, value]) => value !== null));
}

export function presentOrganization(row: Rows.Organization): Organization {
  const { id, name, tier, suspended, requireSecondFactor, createdAt } = row;
  const limits = row.limits as LimitOverrides;
  const organization = {
    id,
    name,
    tier,
    suspended,
    requireSecondFactor,
    limits,
    effectiveLimits: limitsOf(tier, limits),
    createdAt,
  };
  return versioned(organization, () => [id, name, tier, suspended, requireSecondFactor, limits]);
}

export function ownView(organization: Organization): OwnOrganization {
  const { id, name, tier, effectiveLimits, requireSecondFactor, createdAt } = organization;
  const own = { id, name, tier, limits: effectiveLimits, requireSecondFactor, createdAt };
  return versioned(own, () => [id, name, requireSecondFactor]);
}
