import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import {
  Database,
  mapPage,
  type Page,
  type PageRequest,
  readPage,
  type Rows,
  type Sql,
} from '#database';
import { Gone, NotFound } from '#errors';
import { type EtsiStatus, etsiStatusOf, type SignatureReport } from '#pki';
import { Vault } from '#vault';
import type { Verification, VerificationSummary } from './verification.js';

/** Release 0.1.0 stored none of these, and no `format` or indication. */
const NOT_RECORDED = {
  trustService: null,
  trustedListSequence: null,
  qualification: null,
  qualifiedTime: false,
  signedData: [],
  chain: [],
  timestampChain: [],
  revisionEnd: null,
} satisfies Partial<SignatureReport>;

type StoredEntry = Omit<SignatureReport, keyof typeof NOT_RECORDED | keyof EtsiStatus | 'format'>;

@Injectable()
export class VerificationRecords {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly audit: AuditLog,
  ) {}

  async add(
    tx: Sql,
    { organization, workspace, limits }: Caller,
    verification: Verification,
  ): Promise<void> {
    const { id, verdict, document, createdAt, signatures } = verification;
    const { name, size, sha256 } = document;
    const encryptedReport = this.vault.encryptJson(signatures, id);
    const values = [id, workspace.id, verdict, name, size, sha256, encryptedReport, createdAt];
    await tx.query(
      `INSERT INTO verifications (id, workspace_id, verdict, document_name, document_size,
         document_sha256, encrypted_report, created_at)
       SELECT $1, $2, $3, $4, $5, decode($6, 'hex'), $7, $8
       FROM check_storage($9, $10, octet_length($7::bytea))`,
      [...values, organization.id, limits['storage-bytes']],
    );
  }

  async get(workspaceId: string, id: string): Promise<Verification> {
    const row = await this.database.prisma.verification.findUnique({ where: { id, workspaceId } });
    if (!row) throw new NotFound('verification');
    if (!row.encryptedReport) throw new Gone('verification');
    const entries = this.vault.decryptJson(row.encryptedReport, id) as StoredEntry[];
    return { ...summaryOf(row), signatures: entries.map(completed) };
  }

  async list(workspaceId: string, request: PageRequest): Promise<Page<VerificationSummary>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.verification.findMany({
        where: { ...where, workspaceId, encryptedReport: { not: null } },
        omit: { encryptedReport: true },
        ...order,
      }),
    );
    return mapPage(page, summaryOf);
  }

  async erase(caller: Caller, id: string): Promise<void> {
    const where = { id, workspaceId: caller.workspace.id };
    if (!(await this.database.prisma.verification.count({ where }))) {
      throw new NotFound('verification');
    }
    await this.audit.recording(caller, [{ action: 'verification.erased', targetId: id }]).query(
      `UPDATE verifications SET encrypted_report = NULL, document_name = NULL
       WHERE id = $1 AND encrypted_report IS NOT NULL RETURNING id`,
      [id],
    );
  }
}

function completed(entry: StoredEntry): SignatureReport {
  const whole = { format: entry.fieldName === null ? 'cades' : 'pades', ...NOT_RECORDED, ...entry };
  return { ...etsiStatusOf(whole), ...whole };
}

function summaryOf(row: Omit<Rows.Verification, 'encryptedReport'>): VerificationSummary {
  return {
    id: row.id,
    verdict: row.verdict as Verification['verdict'],
    document: {
      name: row.documentName,
      size: row.documentSize,
      sha256: Buffer.from(row.documentSha256).toString('hex'),
    },
    createdAt: row.createdAt,
  };
}
