import type { Priority, SignatureStatus } from '#database';
import type { ErrorReport } from '#errors';
import type { FormatChoice } from '#formats';
import { WORKER_SILENCE_SECONDS } from '../schedule/queue-policy.js';

export const LEVELS = ['B', 'T', 'LT', 'LTA'] as const;

/** An extension's `credentialId`. It is not empty, since the queue's searches start after ''. */
export const NO_CREDENTIAL = 'none';

/** Whether it raises the signatures that its document has, and adds none. */
export function isExtension({ credentialId }: { credentialId: string }): boolean {
  return credentialId === NO_CREDENTIAL;
}

export type Level = (typeof LEVELS)[number];
export type Metadata = Record<string, string>;

export interface SigningCertificate {
  subject: string;
  /** ISO 8601. */
  notAfter: string;
  /** The SHA-256 of the certificate, in hex. */
  sha256: string;
}

export interface SignatureRow extends FormatChoice {
  id: string;
  organizationId: string;
  workspaceId: string;
  status: SignatureStatus;
  level: Level;
  priority: Priority;
  signer: string;
  credentialId: string;
  certificate: SigningCertificate | null;
  apiKeyId: string;
  batchId: string | null;
  metadata: Metadata;
  documentName: string | null;
  reference: string | null;
  documentSize: number | null;
  documentSha256: Buffer | null;
  documentDigest: Buffer | null;
  documentBlobId: string | null;
  resultBlobId: string | null;
  resultSize: number | null;
  resultSha256: Buffer | null;
  error: ErrorReport | null;
  createdAt: Date;
  startedAt: Date | null;
  completedAt: Date | null;
  expiresAt: Date;
  erasedAt: Date | null;
  retryId: string | null;
  estimatedWaitSeconds: number | null;
}

/** Selects a `SignatureRow` from a signature named `s`. */
export const SIGNATURE_COLUMNS = `
  s.id, s.organization_id AS "organizationId", s.workspace_id AS "workspaceId",
  s.status, s.format, s.packaging, s.level, s.priority, s.signer,
  s.credential_id AS "credentialId", s.api_key_id AS "apiKeyId", s.batch_id AS "batchId",
  s.metadata, s.document_name AS "documentName", s.reference, s.document_size AS "documentSize",
  s.document_sha256 AS "documentSha256", s.document_digest AS "documentDigest",
  s.document_blob_id AS "documentBlobId",
  s.result_blob_id AS "resultBlobId", s.result_size AS "resultSize",
  s.result_sha256 AS "resultSha256", s.error, s.created_at AS "createdAt",
  s.started_at AS "startedAt", s.completed_at AS "completedAt", s.expires_at AS "expiresAt",
  s.erased_at AS "erasedAt", s.certificate, s.retry_id AS "retryId",
  CASE WHEN s.completed_at IS NULL THEN
    estimated_wait(s.lane_id, s.position, ${WORKER_SILENCE_SECONDS})
      + held_seconds(s.credential_id)
  END AS "estimatedWaitSeconds"`;
