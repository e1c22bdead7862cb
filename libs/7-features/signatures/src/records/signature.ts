import type { ErrorReport } from '#errors';
import { packagingOf } from '#formats';
import { algorithmOf, type DigestAlgorithm } from '#pki';
import { isExtension, type SignatureRow } from './signature-row.js';

type Shown =
  | 'id'
  | 'status'
  | 'format'
  | 'level'
  | 'priority'
  | 'credentialId'
  | 'apiKeyId'
  | 'batchId'
  | 'metadata'
  | 'createdAt'
  | 'startedAt'
  | 'completedAt'
  | 'expiresAt'
  | 'estimatedWaitSeconds';

/** The one signature object, as the POST, the GET, lists and events show it. */
export interface Signature extends Pick<SignatureRow, Shown> {
  kind: 'signature' | 'extension';
  certificate: { subject: string; notAfter: Date; sha256: string } | null;
  document: {
    name: string | null;
    reference: string | null;
    size: number | null;
    sha256: string | null;
    hash?: string;
    hashAlgorithm?: DigestAlgorithm;
  };
  result: {
    url: string;
    contentType: string;
    size: number;
    sha256: string;
    content?: string;
  } | null;
  error: ErrorReport | null;
  erasedAt?: Date;
  retryId?: string;
  /** Only from the GET of one signature. */
  lastFailure?: string;
}

export function presentSignature(row: SignatureRow, content?: Buffer): Signature {
  return {
    id: row.id,
    kind: isExtension(row) ? 'extension' : 'signature',
    status: row.status,
    format: row.format,
    level: row.level,
    priority: row.priority,
    credentialId: isExtension(row) ? '' : row.credentialId,
    certificate: row.certificate && {
      subject: row.certificate.subject,
      notAfter: new Date(row.certificate.notAfter),
      sha256: row.certificate.sha256,
    },
    apiKeyId: row.apiKeyId,
    batchId: row.batchId,
    metadata: row.metadata,
    document: {
      name: row.documentName,
      reference: row.reference,
      size: row.documentSize,
      sha256: row.documentSha256?.toString('hex') ?? null,
      ...(!row.documentSha256 && {
        hash: row.documentDigest!.toString('hex'),
        hashAlgorithm: algorithmOf(row.documentDigest!),
      }),
    },
    createdAt: row.createdAt,
    startedAt: row.startedAt,
    completedAt: row.completedAt,
    expiresAt: row.expiresAt,
    estimatedWaitSeconds: row.estimatedWaitSeconds,
    result: row.resultSha256 && {
      url: `/v1/signatures/${row.id}/content`,
      contentType: packagingOf(row).contentType,
      size: row.resultSize as number,
      sha256: row.resultSha256.toString('hex'),
      content: content?.toString('base64'),
    },
    error: row.error,
    erasedAt: row.erasedAt ?? undefined,
    retryId: row.retryId ?? undefined,
  };
}
