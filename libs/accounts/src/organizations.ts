import { Injectable } from '@nestjs/common';
import { Database, newId, NotFound, type Rows, type Tier } from '#platform';
import { ApiKeys } from './api-keys.js';
import { type LimitName, type LimitOverrides, type Limits, limitsOf } from './tiers.js';

/** `null` restores the tier's value. */
export type LimitChanges = Partial<Record<LimitName, number | null>>;

export interface Organization {
  id: string;
  name: string;
  tier: Tier;
  suspended: boolean;
  /** The operator's overrides. */
  limits: LimitOverrides;
  effectiveLimits: Limits;
  createdAt: Date;
}

export interface NewOrganization extends Organization {
  workspaceId: string;
  apiKey: { id: string; secret: string };
}

export interface OrganizationChanges {
  name?: string;
  tier?: Tier;
  suspended?: boolean;
  /** `null` drops every override. */
  limits?: LimitChanges | null;
}

@Injectable()
export class Organizations {
  constructor(
    private readonly database: Database,
    private readonly apiKeys: ApiKeys,
  ) {}

  create(input: { name: string; tier: Tier; limits?: LimitChanges }): Promise<NewOrganization> {
    return this.database.prisma.$transaction(async (tx) => {
      const workspaceId = newId('ws');
      const organization = await tx.organization.create({
        data: {
          id: newId('org'),
          name: input.name,
          tier: input.tier,
          limits: applyChanges({}, input.limits),
          workspaces: { create: { id: workspaceId, name: 'Default' } },
        },
      });
      const key = { name: 'First key', role: 'admin' } as const;
      const { id, secret } = await this.apiKeys.issue(tx, workspaceId, key);
      return { ...present(organization), workspaceId, apiKey: { id, secret } };
    });
  }

  async get(id: string): Promise<Organization> {
    const row = await this.database.prisma.organization.findUnique({ where: { id } });
    if (!row) throw new NotFound('organization');
    return present(row);
  }

  change(id: string, { limits, ...changes }: OrganizationChanges): Promise<Organization> {
    return this.database.prisma.$transaction(async (tx) => {
      const [current] = await tx.$queryRaw<{ limits: LimitOverrides }[]>`
        SELECT limits FROM organizations WHERE id = ${id} FOR NO KEY UPDATE`;
      if (!current) throw new NotFound('organization');
      const data = {
        ...changes,
        limits: limits === null ? {} : applyChanges(current.limits, limits),
      };
      return present(await tx.organization.update({ where: { id }, data }));
    });
  }
}

function applyChanges(overrides: LimitOverrides, changes: LimitChanges = {}): LimitOverrides {
  return Object.fromEntries(
    Object.entries({ ...overrides, ...changes }).filter(([, value]) => value !== null),
  );
}

function present(row: Rows.Organization): Organization {
  const limits = row.limits as LimitOverrides;
  return { ...row, limits, effectiveLimits: limitsOf(row.tier, limits) };
}
