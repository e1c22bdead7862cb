import { type CredentialKind, type Rows, versioned } from '#database';
import { describeCertificate } from '#pki';
import type { TenantKeySource } from '#signers';
import { type CredentialStatus, statusOf } from './credential-status.js';

export type CredentialSource =
  | Exclude<TenantKeySource, { kind: 'sandbox' }>
  | { kind: 'sandbox'; keyType?: 'rsa' | 'ec'; otp?: boolean };

/** What clients see of a credential. */
export interface Credential {
  id: string;
  kind: CredentialKind;
  signer: string;
  subject: string;
  /** Null until a generated key has its certificate. */
  keyType: 'rsa' | 'ec' | null;
  /** Null until a generated key has its certificate. */
  notAfter: Date | null;
  status: CredentialStatus;
  revokedAt: Date | null;
  requiresOtp: boolean;
  /** PEM, the signer's own first. */
  certificates: string[];
  /** For a generated key: the request for its certificate, as PEM. */
  csr: string | null;
  createdAt: Date;
}

export function presentCredential(row: Rows.Credential): Credential {
  const { id, kind, signer, subject, notAfter, revokedAt, requiresOtp, csr, createdAt } = row;
  const chain = row.certificates.map((der) => describeCertificate(Buffer.from(der)));
  const credential = {
    id,
    kind,
    signer,
    subject,
    keyType: chain[0]?.keyType ?? null,
    notAfter,
    status: statusOf(row),
    revokedAt,
    requiresOtp,
    certificates: chain.map(({ pem }) => pem),
    csr,
    createdAt,
  };
  // Each renewal counts, also one that changes only a PIN.
  return versioned(credential, () => [id, row.version]);
}
