import type { ValidationSources } from '../long-term/validation-data.js';
import type { Reason, Verdict } from './reasons.js';

export interface VerificationSubject {
  /** A PDF; or any file, when `signature` is given. */
  document: Buffer;
  /** Opens an encrypted PDF. */
  password?: string;
  /** A detached CAdES or other CMS signature, as DER, BER or PEM. */
  signature?: Buffer;
}

export interface TrustContext {
  /** Certificates as DER. An intermediate or a signer's own is trusted just as a root is. */
  trustedRoots: Buffer[];
  now: Date;
  /** Asked only about a sound chain to a trusted root, and only if the file has no fresh answer. */
  sources?: ValidationSources;
}

/** Plain JSON data. Times are ISO 8601 in UTC. */
export interface VerificationReport {
  /** The worst entry's. */
  verdict: Verdict | 'UNSIGNED';
  /** Signatures and document timestamps, the oldest first. */
  signatures: SignatureReport[];
}

export type SignatureLevel = 'B' | 'T' | 'LT' | 'LTA';

export interface SignatureReport {
  kind: 'signature' | 'document-timestamp';
  /** The worst among `reasons`. */
  verdict: Verdict;
  /** The signed bytes are shown to be unchanged. It says nothing of trust or of later changes. */
  intact: boolean;
  /** The certificate chains to a trusted root, and was fit and unrevoked at `validationTime`. */
  trusted: boolean;
  coversWholeDocument: boolean;
  laterChanges: LaterChange[];
  /** What the file holds, whoever is trusted. Null for a timestamp, and unless `intact`. */
  level: SignatureLevel | null;
  /** For a document timestamp, its authority. Null if the certificate cannot be had. */
  signer: SignerReport | null;
  /** The signer's own word, which proves nothing. */
  claimedTime: string | null;
  /** What its earliest intact timestamp states, trusted or not; for a timestamp, its own time. */
  timestampTime: string | null;
  /** It is proven to have existed by then: the time of the earliest trusted timestamp. */
  provenTime: string | null;
  /** When its certificates had to be valid: the earliest trusted timestamp over it, else now. */
  validationTime: string;
  /** These five are a PDF's, and null for a detached signature. */
  fieldName: string | null;
  subFilter: string | null;
  reason: string | null;
  location: string | null;
  certification: 'no-changes' | 'form-filling' | 'annotations' | null;
  /** The worst first. A valid signature may have some, as notes. */
  reasons: Reason[];
}

/** A change that was made to the file after a signature. Each format has its own kinds. */
export interface LaterChange {
  kind: string;
  verdict: 'permitted' | 'forbidden' | 'unrecognised';
  description: string;
}

export interface SignerReport {
  /** One line, with the common name first. */
  subject: string;
  issuer: string;
  /** In hex. */
  serialNumber: string;
  notBefore: string;
  notAfter: string;
  /** Of the certificate, in hex. */
  sha256: string;
}
