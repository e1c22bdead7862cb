import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { MIB } from '#data';
import { Batcher, Database, inOrderOf, type Rows, type Transaction } from '#database';
import { NotFound } from '#errors';
import { Vault } from '#vault';
import { changeRetention, pendingUntil } from './retention.js';

export interface Settings {
  defaultCredentialId: string | null;
  defaultTemplateId: string | null;
  retentionDays: number;
  /** `null` keeps them until they are deleted. */
  signingRequestRetentionDays: number | null;
  embedOrigins: string[];
  /** PEM, one certificate each. */
  trustedRoots: string[];
  /** Names from QGW_TRUSTED_LISTS. One that the operator has since removed counts for nothing. */
  trustedLists: string[];
  callbackSecret: string;
}

export interface CurrentSettings extends Settings {
  /** When a shortened `retentionDays` starts to erase. `null` once it is in force. */
  retentionEffectiveAt: Date | null;
  signingRequestRetentionEffectiveAt: Date | null;
}

type TrustSettings = Pick<Settings, 'trustedRoots' | 'trustedLists'>;
/** `version` is the transaction that last wrote the workspace's row. */
type KnownTrust = TrustSettings & { id: string; version: string };

const DEFAULT_SETTINGS: Omit<Settings, 'callbackSecret'> = {
  defaultCredentialId: null,
  defaultTemplateId: null,
  retentionDays: 30,
  signingRequestRetentionDays: null,
  embedOrigins: [],
  trustedRoots: [],
  trustedLists: [],
};

/** For a webhook or the callbacks, in the form of Standard Webhooks. */
export function newSigningSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

/** Stores a workspace's settings. It checks and audits nothing: that is for the use case. */
@Injectable()
export class WorkspaceSettings {
  private readonly trustReads = new Batcher((ids: string[]) => this.readTrust(ids));
  private readonly knownTrust = new LRUCache<string, KnownTrust>({
    ttl: 60_000,
    max: 1000,
    maxSize: 16 * MIB,
    sizeCalculation: ({ trustedRoots }) => trustedRoots.reduce((sum, pem) => sum + pem.length, 1),
  });

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async of(workspaceId: string, tx: Transaction = this.database.prisma): Promise<CurrentSettings> {
    const row = await tx.workspace.findUnique({ where: { id: workspaceId } });
    if (!row?.encryptedCallbackSecret) throw new NotFound('workspace');
    const { defaultCredentialId, defaultTemplateId, retentionDays, trustedRoots } = row;
    const callbackSecret = this.vault.decrypt(row.encryptedCallbackSecret, workspaceId).toString();
    return {
      defaultCredentialId,
      defaultTemplateId,
      retentionDays,
      retentionEffectiveAt: pendingUntil(row.retentionEffectiveAt, new Date()),
      signingRequestRetentionDays: row.signingRequestRetentionDays,
      signingRequestRetentionEffectiveAt: pendingUntil(
        row.signingRequestRetentionEffectiveAt,
        new Date(),
      ),
      embedOrigins: row.embedOrigins,
      trustedRoots,
      trustedLists: row.trustedLists,
      callbackSecret,
    };
  }

  /** As they are now. Concurrent calls share a statement. Unchanged roots are the same array. */
  async trustOf(workspaceId: string): Promise<TrustSettings> {
    const trust = await this.trustReads.add(workspaceId, { owner: workspaceId });
    if (!trust) throw new NotFound('workspace');
    return trust;
  }

  /** `undefined` once the workspace is deleted. */
  async callbackSecret(workspaceId: string): Promise<string | undefined> {
    const row = await this.database.prisma.workspace.findUnique({
      where: { id: workspaceId },
      select: { encryptedCallbackSecret: true },
    });
    const encrypted = row?.encryptedCallbackSecret;
    return encrypted ? this.vault.decrypt(encrypted, workspaceId).toString() : undefined;
  }

  /** Nobody else changes the settings, or deletes the workspace, until the transaction ends. */
  async lock(tx: Transaction, workspaceId: string): Promise<CurrentSettings> {
    await tx.query('SELECT FROM workspaces WHERE id = $1 FOR NO KEY UPDATE', [workspaceId]);
    return this.of(workspaceId, tx);
  }

  async change(
    tx: Transaction,
    workspaceId: string,
    { callbackSecret, ...plain }: Partial<Settings>,
  ): Promise<void> {
    const encryptedCallbackSecret = callbackSecret
      ? this.vault.encrypt(Buffer.from(callbackSecret), workspaceId)
      : undefined;
    const retention = await gracePeriods(tx, workspaceId, plain);
    await tx.workspace.update({
      where: { id: workspaceId },
      data: { ...plain, ...retention, encryptedCallbackSecret },
    });
  }

  /** When each retention would start to erase, if it were changed now. Not set unless it is shorter. */
  async effectiveTimes(
    workspaceId: string,
    changes: Partial<Settings>,
  ): Promise<Partial<Omit<CurrentSettings, keyof Settings>>> {
    return gracePeriods(this.database.prisma, workspaceId, changes);
  }

  initialize(tx: Transaction, workspaceId: string): Promise<void> {
    const callbackSecret = newSigningSecret();
    return this.change(tx, workspaceId, { ...DEFAULT_SETTINGS, callbackSecret });
  }

  /** A workspace may have megabytes of roots, so they are read only if its row has changed. */
  private async readTrust(ids: string[]): Promise<(TrustSettings | undefined)[]> {
    const known = new Map(ids.map((id) => [id, this.knownTrust.get(id)]));
    const rows = await this.database.query<KnownTrust>(
      `SELECT id, xmin::text AS version, coalesce(trusted_lists, '{}') AS "trustedLists",
         CASE WHEN $2::jsonb ->> id = xmin::text THEN '{}' ELSE coalesce(trusted_roots, '{}') END
           AS "trustedRoots"
       FROM workspaces WHERE id = ANY ((SELECT $1::text[])::text[]) AND encrypted_callback_secret IS NOT NULL`,
      [ids, Object.fromEntries([...known].map(([id, trust]) => [id, trust?.version]))],
    );
    const current = rows.map((row) => {
      const kept = known.get(row.id);
      if (kept?.version === row.version) return kept;
      this.knownTrust.set(row.id, row);
      return row;
    });
    return inOrderOf(ids, current);
  }
}

/** The columns that delay a retention which these changes shorten. */
async function gracePeriods(
  tx: Transaction,
  workspaceId: string,
  { retentionDays: content, signingRequestRetentionDays: requests }: Partial<Settings>,
): Promise<Partial<Rows.Workspace>> {
  if (content === undefined && requests === undefined) return {};
  const row = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  // Workers erase by this clock, so the grace period must use it too.
  const [{ now }] = (await tx.query('SELECT queue_now() AS now')) as [{ now: Date }];
  const ofContent =
    content === undefined
      ? undefined
      : changeRetention(
          {
            days: row.retentionDays,
            previousDays: row.previousRetentionDays,
            effectiveAt: row.retentionEffectiveAt,
          },
          content,
          now,
        );
  const ofRequests =
    requests === undefined
      ? undefined
      : changeRetention(
          {
            days: row.signingRequestRetentionDays,
            previousDays: row.previousSigningRequestRetentionDays,
            effectiveAt: row.signingRequestRetentionEffectiveAt,
          },
          requests,
          now,
        );
  return {
    previousRetentionDays: ofContent?.previousDays,
    retentionEffectiveAt: ofContent?.effectiveAt,
    previousSigningRequestRetentionDays: ofRequests?.previousDays,
    signingRequestRetentionEffectiveAt: ofRequests?.effectiveAt,
  };
}
