import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import {
  Database,
  type KeyRole,
  mapPage,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Rows,
  type Transaction,
  versioned,
} from '#database';
import { NotFound, WrongState } from '#errors';
import { AccountChanges } from './account-changes.js';
import type { IssuedApiKey } from './api-key.js';
import { ApiKeys } from './api-keys.js';
import type { AuditVerb } from './audit/actions.js';
import { AuditLog } from './audit-log.js';
import { type Author, type Caller, seesEveryWorkspace } from './caller.js';
import { checkName } from './check-name.js';
import { assertUnchanged } from './differences.js';
import { assertRoomFor } from './resource-quotas.js';
import { WorkspaceSettings } from './workspace-settings.js';

const select = { id: true, name: true, createdAt: true } as const;

export type Workspace = Pick<Rows.Workspace, keyof typeof select>;
export type NewWorkspace = Workspace & { apiKey: IssuedApiKey };

type WorkspaceFilter = Rows.Prisma.WorkspaceWhereInput;

@Injectable()
export class Workspaces {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly apiKeys: ApiKeys,
    private readonly settings: WorkspaceSettings,
    private readonly audit: AuditLog,
  ) {}

  /** Its key is an integration key: an admin key would reach every other workspace too. */
  create(caller: Caller, name: string): Promise<NewWorkspace> {
    return this.changes.run(caller, async (tx) => {
      await assertRoomFor(tx, caller, 'workspaces');
      return this.add(tx, caller, name, 'integration');
    });
  }

  async add(tx: Transaction, by: Author, name: string, role: KeyRole): Promise<NewWorkspace> {
    checkName(name);
    const id = newId('ws');
    const data = { id, name, organizationId: by.organization.id };
    const workspace = await tx.workspace.create({ data, select });
    await this.settings.initialize(tx, id);
    await this.record(tx, by, 'created', id, { name });
    const apiKey = await this.apiKeys.issue(tx, by, { name: 'First key', role, workspaceId: id });
    return { ...workspace, apiKey };
  }

  async list(caller: Caller, request: PageRequest): Promise<Page<Workspace>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.workspace.findMany({
        where: { AND: [where, reachOf(caller)] },
        select,
        ...order,
      }),
    );
    return mapPage(page, present);
  }

  /** Every workspace that the caller can access, oldest first. */
  names(caller: Caller): Promise<Caller['workspace'][]> {
    return this.database.prisma.workspace.findMany({
      where: reachOf(caller),
      orderBy: [{ createdAt: 'asc' }, { id: 'asc' }],
      select: { id: true, name: true },
    });
  }

  async get(
    caller: Caller,
    id: string,
    tx: Transaction = this.database.prisma,
  ): Promise<Workspace> {
    const workspace = await tx.workspace.findFirst({ where: { id, AND: reachOf(caller) }, select });
    if (!workspace) throw new NotFound('workspace');
    return present(workspace);
  }

  change(
    caller: Caller,
    id: string,
    { name, ...readOnly }: Partial<Workspace>,
    precondition: Precondition,
  ): Promise<Workspace> {
    return this.changes.run(caller, async (tx) => {
      const workspace = await this.get(caller, id, tx);
      precondition.check(workspace);
      assertUnchanged(workspace, readOnly);
      checkName(name, workspace.name);
      if (name === undefined || name === workspace.name) return workspace;
      await this.record(tx, caller, 'changed', id, { name });
      return present(await tx.workspace.update({ where: { id }, data: { name }, select }));
    });
  }

  delete(caller: Caller, id: string): Promise<void> {
    return this.changes.run(caller, async (tx) => {
      await this.get(caller, id, tx);
      if ((await tx.workspace.count({ where: reachOf(caller) })) === 1) {
        throw new WrongState("An organization's last workspace cannot be deleted.");
      }
      await this.markDeleted(tx, { id });
      await this.record(tx, caller, 'deleted', id);
    });
  }

  /** Makes workspaces inaccessible. A worker then erases their data. */
  async markDeleted(tx: Transaction, workspaces: WorkspaceFilter): Promise<void> {
    await tx.workspace.updateMany({
      where: { ...workspaces, deletedAt: null },
      data: { deletedAt: new Date(), encryptedCallbackSecret: null },
    });
    await this.apiKeys.end(tx, { workspace: workspaces });
  }

  /** The ids of those that wait to be erased, the longest waiting first. */
  async deleted(limit: number): Promise<string[]> {
    const rows = await this.database.prisma.workspace.findMany({
      where: { deletedAt: { not: null } },
      orderBy: { deletedAt: 'asc' },
      take: limit,
      select: { id: true },
    });
    return rows.map(({ id }) => id);
  }

  /** Removes a deleted workspace and its keys. Its other data must be gone already. */
  async purge(id: string): Promise<void> {
    const workspace = { id, deletedAt: { not: null } };
    await this.database.prisma.apiKey.deleteMany({ where: { workspace } });
    await this.database.prisma.workspace.deleteMany({ where: workspace });
  }

  private record(
    tx: Transaction,
    by: Author,
    verb: AuditVerb<'workspace'>,
    id: string,
    changes?: object,
  ): Promise<void> {
    const entry = { action: `workspace.${verb}`, targetId: id, workspaceId: id, changes } as const;
    return this.audit.record(tx, by, entry);
  }
}

function present(workspace: Workspace): Workspace {
  return versioned(workspace, ({ id, name }) => [id, name]);
}

/** An integration key learns nothing of the organization's other workspaces. */
function reachOf(caller: Caller): WorkspaceFilter {
  const own = seesEveryWorkspace(caller) ? {} : { id: caller.workspace.id };
  return { ...own, organizationId: caller.organization.id, deletedAt: null };
}
