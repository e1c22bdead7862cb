import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database, NotFound, type PrismaTransaction, Vault } from '#platform';

export interface Settings {
  defaultCredentialId: string | null;
  defaultTemplateId: string | null;
  retentionDays: number;
  /** PEM, one certificate each. */
  trustedRoots: string[];
  callbackSecret: string;
}

export const DEFAULT_SETTINGS: Omit<Settings, 'callbackSecret'> = {
  defaultCredentialId: null,
  defaultTemplateId: null,
  retentionDays: 30,
  trustedRoots: [],
};

/** For a webhook or the callbacks, in the form of Standard Webhooks. */
export function newSigningSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

/** Stores a workspace's settings. It checks and audits nothing: that is for the use case. */
@Injectable()
export class WorkspaceSettings {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
  ) {}

  async of(workspaceId: string, tx: PrismaTransaction = this.database.prisma): Promise<Settings> {
    const row = await tx.workspace.findUnique({ where: { id: workspaceId } });
    if (!row?.sealedCallbackSecret) throw new NotFound('workspace');
    const { defaultCredentialId, defaultTemplateId, retentionDays, trustedRoots } = row;
    const callbackSecret = this.vault.open(row.sealedCallbackSecret, workspaceId).toString();
    return { defaultCredentialId, defaultTemplateId, retentionDays, trustedRoots, callbackSecret };
  }

  /** `undefined` once the workspace is deleted. */
  async callbackSecret(workspaceId: string): Promise<string | undefined> {
    const row = await this.database.prisma.workspace.findUnique({
      where: { id: workspaceId },
      select: { sealedCallbackSecret: true },
    });
    const sealed = row?.sealedCallbackSecret;
    return sealed ? this.vault.open(sealed, workspaceId).toString() : undefined;
  }

  /** Nobody else changes the settings, or deletes the workspace, until the transaction ends. */
  async lock(tx: PrismaTransaction, workspaceId: string): Promise<Settings> {
    await tx.$executeRaw`SELECT FROM workspaces WHERE id = ${workspaceId} FOR NO KEY UPDATE`;
    return this.of(workspaceId, tx);
  }

  async change(
    tx: PrismaTransaction,
    workspaceId: string,
    { callbackSecret, ...plain }: Partial<Settings>,
  ): Promise<void> {
    const sealedCallbackSecret = callbackSecret
      ? this.vault.seal(Buffer.from(callbackSecret), workspaceId)
      : undefined;
    await tx.workspace.update({
      where: { id: workspaceId },
      data: { ...plain, sealedCallbackSecret },
    });
  }

  initialize(tx: PrismaTransaction, workspaceId: string): Promise<void> {
    const callbackSecret = newSigningSecret();
    return this.change(tx, workspaceId, { ...DEFAULT_SETTINGS, callbackSecret });
  }
}
