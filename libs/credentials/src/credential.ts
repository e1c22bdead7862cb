import { describeCertificate } from '#ades';
import type { CredentialKind, Rows } from '#platform';
import type { CscAccess } from '#signers';

export type CredentialSource =
  | { kind: 'pkcs12'; content: Buffer; password?: string }
  | { kind: 'pem'; privateKey: string; certificates: string; password?: string }
  | { kind: 'sandbox'; keyType?: 'rsa' | 'ec'; otp?: boolean }
  | ({ kind: 'csc'; signer: string } & CscAccess);

/** What clients see of a credential. */
export interface Credential {
  id: string;
  kind: CredentialKind;
  signer: string;
  subject: string;
  notAfter: Date;
  requiresOtp: boolean;
  /** PEM, the signer's own first. */
  certificates: string[];
  createdAt: Date;
}

export function presentCredential(row: Rows.Credential): Credential {
  const { id, kind, signer, subject, notAfter, requiresOtp, createdAt } = row;
  const certificates = row.certificates.map((der) => describeCertificate(Buffer.from(der)).pem);
  return { id, kind, signer, subject, notAfter, requiresOtp, certificates, createdAt };
}
