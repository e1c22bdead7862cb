import { Injectable } from '@nestjs/common';
import type { PrismaTransaction } from '#platform';

export interface Settings {
  defaultCredentialId: string | null;
}

@Injectable()
export class WorkspaceSettings {
  /** Nobody else changes the settings until the transaction ends. */
  async lock(tx: PrismaTransaction, workspaceId: string): Promise<Settings> {
    await tx.$executeRaw`SELECT FROM workspaces WHERE id = ${workspaceId} FOR NO KEY UPDATE`;
    return tx.workspace.findUniqueOrThrow({
      where: { id: workspaceId },
      select: { defaultCredentialId: true },
    });
  }

  async change(tx: PrismaTransaction, workspaceId: string, data: Partial<Settings>): Promise<void> {
    await tx.workspace.update({ where: { id: workspaceId }, data });
  }
}
