import { Injectable } from '@nestjs/common';
import {
  AccountChanges,
  assertRoomFor,
  type AuditEntry,
  AuditLog,
  type Author,
  type Caller,
  type Reader,
  SettingsEditor,
} from '#accounts';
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
import { Forbidden, InvalidField, NotFound, QuotaExceeded, WrongState } from '#errors';
import { Idempotency, type IdempotentCall, type KeyClaim, type Once } from '#idempotency';
import { isOperatorKind, Signers } from '#signers';
import { Vault } from '#vault';
import { CredentialImporter, type ImportedCredential } from './credential-importer.js';
import { CredentialStandings } from './credential-standings.js';
import { assertUsable, faultOf } from './credential-status.js';
import { type Credential, type CredentialSource, presentCredential } from './credential.js';
import { DefaultCredential } from './default-credential.js';
import { columnsOf, keepsRevocation, NO_TROUBLE, storedKeyOf } from './key-columns.js';
import { SandboxCodes } from './sandbox-codes.js';

const TEMPLATES_NAMED = 10;

export class OperatorOnly extends Forbidden {
  constructor(kind: string) {
    super('operator-only', `Only the operator can attach or renew a key in a ${kind} signer.`);
  }
}

@Injectable()
export class Credentials {
  /** Each throws if something of a higher tier needs the credential. Its row is locked by then. */
  readonly removalChecks: ((tx: Transaction, id: string) => Promise<void>)[] = [];

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly importer: CredentialImporter,
    private readonly changes: AccountChanges,
    private readonly settings: SettingsEditor,
    private readonly defaults: DefaultCredential,
    private readonly audit: AuditLog,
    private readonly standings: CredentialStandings,
    private readonly signers: Signers,
    private readonly sandboxCodes: SandboxCodes,
    private readonly idempotency: Idempotency,
  ) {}

  create(
    caller: Caller,
    source: CredentialSource,
    call: IdempotentCall,
  ): Promise<Once<Credential>> {
    const workspaceId = caller.workspace.id;
    return this.idempotency.once(workspaceId, call, {
      content: ['credential', source],
      create: async (claim) => {
        const id = newId('cred');
        // Held meanwhile, so that a repeat does not use a refresh token a second time.
        const imported = await this.idempotency.holding(workspaceId, claim, id, () =>
          this.importer.import(caller, source),
        );
        return this.add(caller, workspaceId, imported, id, claim).catch(async (error: unknown) => {
          // Only a refusal is known to have created nothing.
          if (claim && error instanceof QuotaExceeded) await this.idempotency.free(claim, id);
          throw error;
        });
      },
      recall: (id) => this.get(caller, id),
    });
  }

  async add(
    by: Author,
    workspaceId: string,
    imported: ImportedCredential,
    id = newId('cred'),
    claim?: KeyClaim,
  ): Promise<Credential> {
    const columns = columnsOf(this.vault, id, imported);

    return this.changes.inWorkspace(by, workspaceId, async (tx, settings) => {
      await claim?.saveHeld(tx, id);
      await assertRoomFor(tx, by, 'credentials');
      const row = await tx.credential.create({ data: { ...columns, id, workspaceId } });
      await this.audit.record(tx, by, auditEntry('credential.created', row));
      await this.defaults.offer(tx, by, row, settings);
      return presentCredential(row);
    });
  }

  async renew(
    caller: Caller,
    id: string,
    source: CredentialSource,
    precondition: Precondition,
  ): Promise<Credential> {
    const row = await this.row(caller, id);
    if (isOperatorKind(row.kind)) throw new OperatorOnly(row.kind);
    // Also checked here, so that a stale renewal tries no PIN.
    precondition.check(presentCredential(row));
    const stored = source.kind === row.kind ? storedKeyOf(this.vault, row) : undefined;
    const imported = await this.importer.import(caller, source, stored);
    // A generated key stays, so its request also serves for the next certificate.
    const request =
      source.kind === 'generated' ? { csr: row.csr!, subject: row.subject } : undefined;
    return this.replace(caller, row, { ...imported, request }, precondition);
  }

  /** Waiting signatures continue with the new key, so the credential must stay on its signer. */
  async replace(
    by: Author,
    { id, workspaceId, signer, notAfter }: Rows.Credential,
    imported: ImportedCredential,
    precondition: Precondition,
  ): Promise<Credential> {
    const { nextWarningAt, ...columns } = columnsOf(this.vault, id, imported);
    if (columns.signer !== signer) {
      throw new InvalidField('signer', `must stay ${signer}. For another, add a new credential`);
    }
    // A new PIN or token for the same certificate does not repeat the expiry warnings.
    const warnings = columns.notAfter?.getTime() === notAfter?.getTime() ? {} : { nextWarningAt };
    return this.changes.inWorkspace(by, workspaceId, async (tx, settings) => {
      // End any pause now, by the queue's clock, because the backlog's age is counted from its end.
      await tx.query(
        `UPDATE credentials
        SET held_until = CASE WHEN is_any_held(ARRAY[id]) THEN queue_now() ELSE held_until END
        WHERE id = $1`,
        [id],
      );
      // Read under the row's lock, so that a revocation found at this moment is not overwritten.
      const old = await tx.credential.findUnique({ where: { id } });
      if (!old) throw new NotFound('credential');
      precondition.check(presentCredential(old));
      if (keepsRevocation(old, imported.certificates)) throw faultOf(old)!;
      const row = await tx.credential.update({
        where: { id },
        data: { ...columns, ...warnings, ...NO_TROUBLE, version: { increment: 1 } },
      });
      await this.audit.record(tx, by, auditEntry('credential.renewed', row));
      // For the outbox's own subscribers. No webhook can ask for this type.
      await tx.query(
        "INSERT INTO events (workspace_id, type, subject_id) VALUES ($1, 'credential.renewed', $2)",
        [workspaceId, id],
      );
      if (!old.notAfter || (old.kind === 'sandbox' && row.kind !== 'sandbox')) {
        await this.defaults.offer(tx, by, row, settings);
      }
      return presentCredential(row);
    });
  }

  /** No other credential becomes the default, so that nobody signs with one unintentionally. */
  async remove(caller: Caller, id: string): Promise<void> {
    const row = await this.row(caller, id);
    await this.changes.inWorkspace(caller, row.workspaceId, async (tx, { defaultCredentialId }) => {
      await assertNoTemplateNames(tx, row);
      if (defaultCredentialId === id) {
        await this.settings.apply(tx, caller, row.workspaceId, { defaultCredentialId: null });
      }
      const { count } = await tx.credential.deleteMany({ where: { id } });
      if (count === 0) throw new NotFound('credential');
      for (const check of this.removalChecks) await check(tx, id);
      await this.audit.record(tx, caller, auditEntry('credential.deleted', row));
    });
  }

  /** Asks the provider to send a one-time code. For a sandbox credential, returns the code. */
  async sendCode(caller: Caller, id: string): Promise<{ otp: string | null }> {
    const { kind, signer, requiresOtp, encryptedSecret } = await this.row(caller, id);
    if (!requiresOtp) throw new WrongState('The credential demands no one-time code.');
    assertUsable(await this.standings.of(caller.workspace.id, id));
    const otp = kind === 'sandbox' ? await this.sandboxCodes.issue(id) : null;
    if (otp === null) {
      await this.signers.of({ signer, kind }).sendOtp(this.vault.decryptJson(encryptedSecret, id));
    }
    const entry = { action: 'credential.code_sent', targetId: id } as const;
    await this.audit.record(this.database.prisma, caller, entry);
    return { otp };
  }

  async get(caller: Reader, id: string): Promise<Credential> {
    return presentCredential(await this.row(caller, id));
  }

  async list(caller: Caller, request: PageRequest): Promise<Page<Credential>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.credential.findMany({
        where: { ...where, workspaceId: caller.workspace.id },
        ...order,
      }),
    );
    return mapPage(page, presentCredential);
  }

  private async row(caller: Reader, id: string): Promise<Rows.Credential> {
    const row = await this.database.prisma.credential.findUnique({
      where: { id, workspaceId: caller.workspace.id },
    });
    if (!row) throw new NotFound('credential');
    return row;
  }
}

async function assertNoTemplateNames(
  tx: Transaction,
  { id, workspaceId }: Rows.Credential,
): Promise<void> {
  const templates = await tx.template.findMany({
    where: { workspaceId, options: { path: ['credentialId'], equals: id } },
    select: { id: true, name: true },
    orderBy: { createdAt: 'asc' },
    take: TEMPLATES_NAMED,
  });
  if (templates.length === 0) return;
  const names = templates.map(({ id, name }) => `"${name}" (${id})`).join(', ');
  throw new WrongState(`A template names this credential. First change or delete ${names}.`);
}

function auditEntry(action: AuditEntry['action'], row: Rows.Credential): AuditEntry {
  const { id, workspaceId, kind, subject, notAfter } = row;
  return { action, targetId: id, workspaceId, changes: { kind, subject, notAfter } };
}
