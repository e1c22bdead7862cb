import { Injectable } from '@nestjs/common';
import { AuditLog, type Caller } from '#accounts';
import {
  Batcher,
  Database,
  mapPage,
  type Page,
  type PageRequest,
  readPage,
  type Rows,
} from '#database';
import { Gone, NotFound } from '#errors';
import type { KeyClaim } from '#idempotency';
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

interface Addition {
  /** The columns of `verifications`. */
  row: { id: string; [column: string]: unknown };
  quota: number;
  claim: KeyClaim | undefined;
}

@Injectable()
export class VerificationRecords {
  private readonly additions = new Batcher(
    (additions: Addition[], organizationId) => this.addAll(organizationId, additions),
    { inCallersShare: true },
  );

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly audit: AuditLog,
  ) {}

  /** Commits the report, its unit of usage and its held key together. */
  add(
    { organization, workspace, limits }: Caller,
    { id, verdict, document, createdAt, signatures }: Verification,
    claim: KeyClaim | undefined,
  ): Promise<void> {
    const report = this.vault.encryptJson(signatures, id);
    const row = {
      id,
      workspace_id: workspace.id,
      verdict,
      document_name: document.name,
      document_size: document.size,
      document_sha256: `\\x${document.sha256}`,
      encrypted_report: `\\x${report.toString('hex')}`,
      created_at: createdAt,
    };
    return this.additions.add(
      { row, quota: limits['storage-bytes'], claim },
      { partition: organization.id, bytes: report.length },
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

  private async addAll(organizationId: string, additions: Addition[]): Promise<void[]> {
    await this.database.query('SELECT record_verifications($1, $2, $3, $4)', [
      organizationId,
      Math.min(...additions.map(({ quota }) => quota)),
      JSON.stringify(additions.map(({ row }) => row)),
      JSON.stringify(additions.flatMap(({ row, claim }) => claim?.entryFor(row.id) ?? [])),
    ]);
    return [];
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
