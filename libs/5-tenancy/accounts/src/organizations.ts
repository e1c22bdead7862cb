import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import {
  Database,
  mapPage,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Tier,
  type Transaction,
} from '#database';
import { NotFound } from '#errors';
import { AccountChanges } from './account-changes.js';
import type { AuditVerb } from './audit/actions.js';
import { AuditLog } from './audit-log.js';
import { asOperator, type Author, type Caller } from './caller.js';
import { checkName } from './check-name.js';
import { assertUnchanged, differences } from './differences.js';
import { Links } from './members/links.js';
import {
  applyLimitChanges,
  type LimitChanges,
  type NewOrganization,
  type Organization,
  type OrganizationChanges,
  type OwnOrganization,
  ownView,
  presentOrganization,
} from './organization.js';
import { Workspaces } from './workspaces.js';

const DELETED_AND_EMPTY = { deletedAt: { not: null }, workspaces: { none: {} } };

@Injectable()
export class Organizations {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly workspaces: Workspaces,
    private readonly links: Links,
    private readonly audit: AuditLog,
  ) {}

  create({
    ownerEmail: email,
    ...input
  }: {
    name: string;
    tier: Tier;
    limits?: LimitChanges;
    ownerEmail?: string;
  }): Promise<NewOrganization> {
    return this.database.transaction(async (tx) => {
      checkName(input.name);
      const by = asOperator(newId('org'));
      const data = { ...input, limits: applyLimitChanges({}, input.limits) };
      const row = await tx.organization.create({ data: { ...data, id: by.organization.id } });
      await this.record(tx, by, 'created', data);
      const { id: workspaceId, apiKey } = await this.workspaces.add(tx, by, 'Default', 'admin');
      const { id, secret } = apiKey;
      const created = { ...presentOrganization(row), workspaceId, apiKey: { id, secret } };
      if (!email) return created;
      const { token } = await this.links.issue(tx, by, {
        kind: 'invitation',
        email,
        role: 'owner',
      });
      return { ...created, ownerInviteToken: token };
    });
  }

  async list(request: PageRequest): Promise<Page<Organization>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.organization.findMany({
        where: { ...where, deletedAt: null },
        ...order,
      }),
    );
    return mapPage(page, presentOrganization);
  }

  async get(id: string, tx: Transaction = this.database.prisma): Promise<Organization> {
    const row = await tx.organization.findUnique({ where: { id, deletedAt: null } });
    if (!row) throw new NotFound('organization');
    return presentOrganization(row);
  }

  change(
    id: string,
    { limits, ...changes }: OrganizationChanges,
    precondition: Precondition,
  ): Promise<Organization> {
    const by = asOperator(id);
    return this.changes.run(by, async (tx) => {
      const current = await this.get(id, tx);
      precondition.check(current);
      const overrides = applyLimitChanges(current.limits, limits);
      return this.update(tx, by, current, { ...changes, limits: overrides });
    });
  }

  /** An organization can change only its own name. */
  changeOwn(
    caller: Caller,
    { name, ...readOnly }: Partial<OwnOrganization>,
    precondition: Precondition,
  ): Promise<OwnOrganization> {
    return this.changes.run(caller, async (tx) => {
      const current = await this.get(caller.organization.id, tx);
      precondition.check(ownView(current));
      assertUnchanged(ownView(current), readOnly);
      return ownView(await this.update(tx, caller, current, { name }));
    });
  }

  /** Also suspends the organization, so that it starts nothing while a worker erases it. */
  delete(id: string): Promise<void> {
    const by = asOperator(id);
    return this.changes.run(by, async (tx) => {
      const data = { deletedAt: new Date(), suspended: true };
      await tx.organization.update({ where: { id }, data });
      await this.workspaces.markDeleted(tx, { organizationId: id });
      await this.record(tx, by, 'deleted');
    });
  }

  /** The ids of deleted organizations whose workspaces have all been purged. */
  async deletedAndEmpty(limit: number): Promise<string[]> {
    const rows = await this.database.prisma.organization.findMany({
      where: DELETED_AND_EMPTY,
      orderBy: { deletedAt: 'asc' },
      take: limit,
      select: { id: true },
    });
    return rows.map(({ id }) => id);
  }

  /** Removes one of those. Its other data must be gone already. */
  purge(id: string): Promise<void> {
    return this.database.transaction(async (tx) => {
      const where = { id, ...DELETED_AND_EMPTY };
      const data = await tx.organization.findMany({
        where,
        select: { id: true, name: true, tier: true },
      });
      await tx.deletedOrganization.createMany({ data, skipDuplicates: true });
      await tx.organization.deleteMany({ where });
    });
  }

  /** For billing, so with the deleted ones. Oldest first. */
  everCreated(): Promise<{ id: string; name: string; tier: Tier; deleted: boolean }[]> {
    return this.database.queryUnprepared(
      `SELECT id, name, tier, deleted_at IS NOT NULL AS deleted FROM organizations
       UNION ALL SELECT id, name, tier, true FROM deleted_organizations ORDER BY id`,
      [],
    );
  }

  private async update(
    tx: Transaction,
    by: Author,
    current: Organization,
    changes: Partial<Pick<Organization, keyof OrganizationChanges>>,
  ): Promise<Organization> {
    checkName(changes.name, current.name);
    const data = differences(current, changes);
    if (!data) return current;
    await this.record(tx, by, 'changed', data);
    return presentOrganization(await tx.organization.update({ where: { id: current.id }, data }));
  }

  private record(
    tx: Transaction,
    by: Author,
    verb: AuditVerb<'organization'>,
    changes?: object,
  ): Promise<void> {
    const targetId = by.organization.id;
    const entry = { action: `organization.${verb}`, targetId, workspaceId: null, changes } as const;
    return this.audit.record(tx, by, entry);
  }
}
