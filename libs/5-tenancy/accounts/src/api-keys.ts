import { Injectable } from '@nestjs/common';
import { newId } from '#data';
import {
  Database,
  mapPage,
  type Page,
  type PageRequest,
  type Precondition,
  readPage,
  type Rows,
  type Transaction,
} from '#database';
import { NotFound } from '#errors';
import { AccountChanges } from './account-changes.js';
import {
  type ApiKey,
  type ApiKeyChanges,
  type IssuedApiKey,
  type NewApiKey,
  presentApiKey,
} from './api-key.js';
import type { AuditVerb } from './audit/actions.js';
import { AuditLog } from './audit-log.js';
import type { Author, Caller } from './caller.js';
import { checkName } from './check-name.js';
import { differences } from './differences.js';
import { KeySecrets } from './key-secrets.js';
import { assertRoomFor } from './resource-quotas.js';

const OLD_SECRET_MS = 24 * 3600_000;

type KeyFilter = Rows.Prisma.ApiKeyWhereInput;

@Injectable()
export class ApiKeys {
  constructor(
    private readonly database: Database,
    private readonly changes: AccountChanges,
    private readonly secrets: KeySecrets,
    private readonly audit: AuditLog,
  ) {}

  /** The default workspace is the caller's or, for the operator, the organization's oldest. */
  create(by: Author, { workspaceId, ...key }: NewApiKey): Promise<IssuedApiKey> {
    const id = workspaceId ?? by.workspace?.id;
    return this.changes.run(by, async (tx) => {
      const workspace = await tx.workspace.findFirst({
        where: { id, organizationId: by.organization.id, deletedAt: null },
        orderBy: { createdAt: 'asc' },
        select: { id: true },
      });
      if (!workspace) throw new NotFound('workspace');
      await assertRoomFor(tx, by, 'api-keys');
      return this.issue(tx, by, { ...key, workspaceId: workspace.id });
    });
  }

  /** The secret is returned once, and is not stored. */
  async issue(
    tx: Transaction,
    by: Author,
    { workspaceId, ...given }: NewApiKey & { workspaceId: string },
  ): Promise<IssuedApiKey> {
    checkName(given.name);
    const { secret, secretHint, hash } = this.secrets.make();
    const key = { ...given, role: given.role ?? 'integration', secretHint };
    const row = await tx.apiKey.create({
      data: { ...key, id: newId('key'), workspaceId, secrets: { create: { hash } } },
    });
    await this.record(tx, by, 'created', row, key);
    return { ...presentApiKey(row), secret };
  }

  async list(by: Author, request: PageRequest): Promise<Page<ApiKey>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.apiKey.findMany({
        where: { ...where, ...reachOf(by), deletedAt: null },
        ...order,
      }),
    );
    return mapPage(page, presentApiKey);
  }

  /** The newest keys of the whole organization. */
  names({ organization }: Caller, take: number): Promise<Pick<ApiKey, 'id' | 'name'>[]> {
    return this.database.prisma.apiKey.findMany({
      where: { workspace: { organizationId: organization.id }, deletedAt: null },
      orderBy: { createdAt: 'desc' },
      select: { id: true, name: true },
      take,
    });
  }

  async get(caller: Caller, id: string): Promise<ApiKey> {
    return presentApiKey(await liveKey(this.database.prisma, caller, id));
  }

  change(
    caller: Caller,
    id: string,
    changes: ApiKeyChanges,
    precondition: Precondition,
  ): Promise<ApiKey> {
    return this.changes.run(caller, async (tx) => {
      const key = await liveKey(tx, caller, id);
      precondition.check(presentApiKey(key));
      checkName(changes.name, key.name);
      const data = differences(key, changes);
      if (!data) return presentApiKey(key);
      await this.record(tx, caller, 'changed', key, data);
      return presentApiKey(await tx.apiKey.update({ where: { id }, data }));
    });
  }

  /**
   * Each old secret stays valid for its own 24 hours, so a retry after a lost response revokes none
   * that is in use.
   */
  regenerate(caller: Caller, id: string): Promise<IssuedApiKey> {
    return this.changes.run(caller, async (tx) => {
      const key = await liveKey(tx, caller, id);
      const { secret, secretHint, hash } = this.secrets.make();
      const expiresAt = new Date(Date.now() + OLD_SECRET_MS);
      const secrets = tx.apiKeySecret;
      await secrets.deleteMany({ where: { apiKeyId: id, expiresAt: { lt: new Date() } } });
      await secrets.updateMany({ where: { apiKeyId: id, expiresAt: null }, data: { expiresAt } });
      await secrets.create({ data: { apiKeyId: id, hash } });
      const data = { secretHint, oldSecretExpiresAt: expiresAt };
      await this.record(tx, caller, 'regenerated', key, data);
      return { ...presentApiKey(await tx.apiKey.update({ where: { id }, data })), secret };
    });
  }

  /** Revokes every secret but the newest. */
  expire(caller: Caller, id: string): Promise<ApiKey> {
    return this.changes.run(caller, async (tx) => {
      const key = await liveKey(tx, caller, id);
      const old = { apiKeyId: id, expiresAt: { not: null } };
      const { count } = await tx.apiKeySecret.deleteMany({ where: old });
      if (count > 0) await this.record(tx, caller, 'expired', key);
      const data = { oldSecretExpiresAt: null };
      return presentApiKey(await tx.apiKey.update({ where: { id }, data }));
    });
  }

  /** No rate limit covers this call, so one that would change nothing takes no lock. */
  async delete(by: Author, id: string, { evenIfDeleted = false } = {}): Promise<void> {
    const keyToEnd = async (tx: Transaction): Promise<Rows.ApiKey | undefined> => {
      const key = await tx.apiKey.findFirst({ where: { id, ...reachOf(by) } });
      if (!key || (key.deletedAt && !evenIfDeleted)) throw new NotFound('API key');
      return key.deletedAt ? undefined : key;
    };
    const end = async (tx: Transaction): Promise<void> => {
      const key = await keyToEnd(tx);
      if (!key) return;
      await this.end(tx, { id });
      await this.record(tx, by, 'deleted', key);
    };
    if (await keyToEnd(this.database.prisma)) await this.changes.run(by, end, 'urgent');
  }

  async end(tx: Transaction, keys: KeyFilter): Promise<void> {
    await tx.apiKeySecret.deleteMany({ where: { apiKey: keys } });
    await tx.apiKey.updateMany({
      where: { ...keys, deletedAt: null },
      data: { deletedAt: new Date() },
    });
  }

  private record(
    tx: Transaction,
    by: Author,
    verb: AuditVerb<'api_key'>,
    { id: targetId, workspaceId }: Rows.ApiKey,
    changes?: object,
  ): Promise<void> {
    return this.audit.record(tx, by, { action: `api_key.${verb}`, targetId, workspaceId, changes });
  }
}

function reachOf(by: Author): KeyFilter {
  return by.workspace
    ? { workspaceId: by.workspace.id }
    : { workspace: { organizationId: by.organization.id } };
}

async function liveKey(tx: Transaction, by: Author, id: string): Promise<Rows.ApiKey> {
  const key = await tx.apiKey.findFirst({ where: { id, ...reachOf(by), deletedAt: null } });
  if (!key) throw new NotFound('API key');
  return key;
}
