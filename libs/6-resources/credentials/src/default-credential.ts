import { Injectable } from '@nestjs/common';
import { AuditLog, type Author, type Settings, SettingsEditor } from '#accounts';
import type { Rows, Transaction } from '#database';

/**
 * A workspace's first credential becomes its default. Its first real credential replaces a sandbox
 * credential as the default.
 */
@Injectable()
export class DefaultCredential {
  constructor(
    private readonly settings: SettingsEditor,
    private readonly audit: AuditLog,
  ) {}

  /** For a credential that was just added, or renewed from a sandbox one into a real one. */
  async offer(
    tx: Transaction,
    by: Author,
    { id, workspaceId, kind }: Rows.Credential,
    { defaultCredentialId, defaultTemplateId }: Settings,
  ): Promise<void> {
    const isReal = kind !== 'sandbox';
    const earlier = await tx.credential.findFirst({
      where: { workspaceId, id: { not: id }, ...(isReal && { kind: { not: 'sandbox' } }) },
      select: { id: true },
    });
    if (earlier) return;
    if (defaultCredentialId !== id) {
      await this.settings.apply(tx, by, workspaceId, { defaultCredentialId: id });
    }
    if (isReal && defaultTemplateId) await this.takeOverTemplate(tx, by, defaultTemplateId, id);
  }

  /**
   * Removes any other credential from the default template. That can only be a sandbox credential,
   * which would otherwise go on signing.
   */
  private async takeOverTemplate(
    tx: Transaction,
    by: Author,
    templateId: string,
    credentialId: string,
  ): Promise<void> {
    const [changed] = await tx.query<{ workspaceId: string }>(
      `UPDATE templates SET options = options - 'credentialId'
      WHERE id = $1 AND options ->> 'credentialId' <> $2
      RETURNING workspace_id AS "workspaceId"`,
      [templateId, credentialId],
    );
    if (!changed) return;
    await this.audit.record(tx, by, {
      action: 'template.changed',
      targetId: templateId,
      workspaceId: changed.workspaceId,
      changes: { options: ['credentialId'] },
    });
  }
}
