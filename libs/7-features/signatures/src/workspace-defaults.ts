import { Injectable, type OnModuleInit } from '@nestjs/common';
import { AuditLog, type Author, type Settings, SettingsEditor } from '#accounts';
import { Config } from '#config';
import { algorithmsOf, assertUsable, DefaultCredential } from '#credentials';
import type { Rows, Transaction } from '#database';
import { InvalidField, InvalidRequest, NotFound } from '#errors';
import { Deadline } from '#lifecycle';
import { Outbound } from '#outbound';
import { chooseAlgorithm } from '#pki';
import { SignerRemoved } from '#signers';
import { narrowingFor } from './admit/algorithm-checks.js';
import { checkingOptions, formatOf, takesPdfOptions } from './admit/document-intake.js';
import type { TemplateOptions } from './admit/signature-request.js';
import { StampChecks } from './admit/stamp-checks.js';
import { LevelChecks } from './levels/level-checks.js';

/** Short, since the transaction holds a connection meanwhile. */
const STAMP_WAIT_MS = 2000;

/**
 * Refuses a default credential or template that could not sign a request with only a document. Each
 * check runs under the workspace's lock, as every change to a credential or template does.
 */
@Injectable()
export class WorkspaceDefaults implements OnModuleInit {
  constructor(
    private readonly settings: SettingsEditor,
    private readonly defaultCredential: DefaultCredential,
    private readonly audit: AuditLog,
    private readonly levels: LevelChecks,
    private readonly stamps: StampChecks,
    private readonly outbound: Outbound,
    private readonly config: Config,
  ) {}

  onModuleInit(): void {
    this.settings.checks.push((...change) => this.checkSettings(...change));
    this.defaultCredential.onFirstRealCredential.push((...change) =>
      this.takeOverTemplate(...change),
    );
  }

  /**
   * A credential that the template already named may have expired. That does not block other
   * changes.
   */
  async checkTemplate(
    tx: Transaction,
    organizationId: string,
    options: TemplateOptions,
    defaultCredentialId: string | null,
    credentialIdBefore?: string,
  ): Promise<void> {
    const id = options.credentialId ?? defaultCredentialId;
    const credential = id ? await find(tx, id) : undefined;
    if (credential && options.credentialId !== credentialIdBefore) this.assertSigns(credential);
    if (options.callback) this.outbound.checkUrl('callback.url', options.callback.url);
    const { format } = formatOf({ hasHash: false }, { options, asked: {} });
    const order = { organizationId, mustFit: true, startBy: Deadline.in(STAMP_WAIT_MS) };
    if (takesPdfOptions({ format })) await this.stamps.check(order, options);
    if (credential)
      checkingOptions(() =>
        chooseAlgorithm(algorithmsOf(credential, narrowingFor(options)), options),
      );
    await this.levels.assertReachable(options.level ?? 'B', [format], credential);
  }

  private async checkSettings(
    tx: Transaction,
    { defaultCredentialId, defaultTemplateId }: Settings,
    changes: Partial<Settings>,
  ): Promise<void> {
    if (changes.defaultCredentialId) this.assertSigns(await find(tx, changes.defaultCredentialId));
    if (!defaultTemplateId || !(changes.defaultCredentialId || changes.defaultTemplateId)) return;

    const template = await tx.template.findUniqueOrThrow({ where: { id: defaultTemplateId } });
    const options = template.options as TemplateOptions;
    // A new default credential does not affect a template that names its own.
    if (!changes.defaultTemplateId && options.credentialId) return;
    const workspace = await tx.workspace.findUniqueOrThrow({ where: { id: template.workspaceId } });
    try {
      await this.checkTemplate(tx, workspace.organizationId, options, defaultCredentialId);
    } catch (error) {
      if (!(error instanceof InvalidRequest || error instanceof NotFound)) throw error;
      const cause =
        error instanceof NotFound ? 'credential was deleted' : error.message.replace(/\.$/, '');
      throw new InvalidField(
        changes.defaultTemplateId ? 'defaultTemplateId' : 'defaultCredentialId',
        `would leave a default template that cannot sign: its ${cause}`,
      );
    }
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

  /** Ignores a lock after rejected one-time codes, since that expires by itself. */
  private assertSigns(credential: Rows.Credential): void {
    assertUsable({ ...credential, lockedUntil: null });
    if (!this.config.signers.some(({ name }) => name === credential.signer)) {
      throw new SignerRemoved(credential.signer);
    }
  }
}

async function find(tx: Transaction, id: string): Promise<Rows.Credential> {
  const row = await tx.credential.findUnique({ where: { id } });
  if (!row) throw new NotFound('credential');
  return row;
}
