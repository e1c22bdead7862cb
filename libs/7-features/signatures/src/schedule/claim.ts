import type { Priority } from '#database';
import type { BlobParameters, NewBlob } from '#documents';
import type { ErrorReport } from '#errors';
import type { FormatChoice } from '#formats';
import type { Level, SigningCertificate } from '../records/signature-row.js';

/**
 * The right to use a slot. Every step passes the fencing token, and does nothing if the slot has
 * since been taken away.
 */
export interface Hold {
  signer: string;
  token: string;
}

/** What a worker knows of a signature at every step. */
export interface Assignment extends FormatChoice {
  id: string;
  organizationId: string;
  workspaceId: string;
  credentialId: string;
  level: Level;
  encryptedOptions: Buffer | null;
  /** The appearance's image, or an extension's detached signature. */
  imageBlobId: string | null;
  documentName: string | null;
  documentSize: number | null;
  documentBlobId: string | null;
  traceparent: string | null;
}

/** Selects an `Assignment` from a signature named `s`. */
export const ASSIGNMENT_COLUMNS = `
  s.id, s.organization_id AS "organizationId", s.workspace_id AS "workspaceId", s.format, s.level,
  s.packaging, s.encrypted_options AS "encryptedOptions", s.document_size AS "documentSize",
  s.document_blob_id AS "documentBlobId", s.traceparent, s.credential_id AS "credentialId",
  s.document_name AS "documentName", s.image_blob_id AS "imageBlobId"`;

export interface Claim extends Hold, Assignment {
  documentSha256: Buffer | null;
  documentDigest: Buffer | null;
  /** It came with a one-time code. */
  hasCode: boolean;
  /** Its slot was granted as a costly one. */
  isCostly: boolean;
  priority: Priority;
  waitedSeconds: number;
}

export interface SignedFile {
  /** The bytes that the format made. The packaging says whether the document precedes them. */
  blob: NewBlob;
  /** Of the whole file. */
  size: number;
  sha256: Buffer;
}

/** What an expired signature keeps for its retry. */
export interface Kept {
  /** Encrypted, in base64. */
  options?: string;
  seconds: number;
}

export interface Success {
  result: SignedFile;
  /** An extension has none. */
  certificate?: SigningCertificate;
}

export type Outcome = { error: ErrorReport; kept?: Kept } | Success;

/** As `end_signatures` reads it. */
export function outcomeEntry(outcome: Outcome, blobs: BlobParameters): object {
  if ('error' in outcome) return outcome;
  const { blob, size, sha256 } = outcome.result;
  return {
    blob: blobs.add(blob),
    size,
    sha256: sha256.toString('hex'),
    certificate: outcome.certificate,
  };
}
