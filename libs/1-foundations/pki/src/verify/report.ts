import type { X509Certificate } from 'node:crypto';
import type { ValidationSources } from '../long-term/validation-data.js';
import type { EtsiStatus } from './indication.js';
import type { ListedTrust, Qualification, TrustService } from './listed-trust.js';
import type { Reason, Verdict } from './reasons.js';

export interface VerificationSubject {
  /** A signed file; or any file, when `signature` is given. */
  document: Buffer;
  /** Only for naming the signed data. It never decides the format. */
  name?: string;
  /** Opens an encrypted PDF. */
  password?: string;
  /** A detached signature over `document`. */
  signature?: Buffer;
}

export interface TrustContext {
  /** Certificates as DER. An intermediate or a signer's own is trusted just as a root is. */
  trustedRoots: Buffer[];
  listed?: ListedTrust;
  now: Date;
  /** Used only for a valid chain to a trusted root, and only if the file has no fresh answer. */
  sources?: ValidationSources;
  /** For such a signer, levels LT and LTA need all the data of a chain that is not trusted too. */
  needsWholeChains?: (signer: X509Certificate) => boolean;
}

/** Plain JSON data. Times are ISO 8601 in UTC. */
export interface VerificationReport {
  /** The worst verdict among the entries. */
  verdict: Verdict | 'UNSIGNED';
  /** Signatures and document timestamps, the oldest first. */
  signatures: SignatureReport[];
}

/** Data inside the file, exactly as an intact signature covers it. */
export interface EnclosedContent {
  name: string | null;
  content: Buffer;
}

/** What a format finds in a file. */
export interface Findings {
  /** The oldest first. A countersignature follows the signature that it signs. */
  signatures: SignatureEntry[];
  /** Each once, however many signatures cover it. */
  contents?: EnclosedContent[];
  /** A signed file of another format, which may have signatures of its own. */
  inner?: EnclosedContent;
  /** The earliest time at which `inner` is known to have existed. */
  innerExistedAt?: Date;
}

export interface SignedDataEntry {
  name: string | null;
  /** In hex. */
  sha256: string;
}

export type SignatureLevel = 'B' | 'T' | 'LT' | 'LTA';

export interface SignatureReport extends SignatureEntry, EtsiStatus {
  /** The name of the format that found it. */
  format: string;
}

export interface SignatureEntry {
  kind: 'signature' | 'countersignature' | 'document-timestamp';
  /** The worst verdict among `reasons`. */
  verdict: Verdict;
  /**
   * Whether the signed bytes are unchanged, or null if that cannot be checked. It says nothing of
   * trust or of later changes.
   */
  intact: boolean | null;
  /**
   * The certificate chains to a trusted root, and was valid and not revoked at `validationTime`.
   */
  trusted: boolean;
  /** The service on a trusted list that its certificate chains to. */
  trustService: TrustService | null;
  /** The sequence number of the list that has `trustService`. */
  trustedListSequence: number | null;
  /** By ETSI TS 119 615. Only a valid entry has one. */
  qualification: Qualification | null;
  /** An intact signature's `provenTime` comes from a qualified timestamp. */
  qualifiedTime: boolean;
  /** What it signs, as that stands in the file now. */
  signedData: SignedDataEntry[];
  coversWholeDocument: boolean;
  laterChanges: LaterChange[];
  /**
   * The level that the file's contents reach, also if it is not trusted. Null for a timestamp, or if not
   * `intact`.
   */
  level: SignatureLevel | null;
  /** For a document timestamp, this is its authority. Null if the certificate is not available. */
  signer: SignerReport | null;
  /** The signer's certificate, then each issuer, as far as they were found. */
  chain: ChainCertificate[];
  /** The same for the authority that gave a signature its `provenTime`, or else its `timestampTime`. */
  timestampChain: ChainCertificate[];
  /** The time that the signer claims. It proves nothing. */
  claimedTime: string | null;
  /**
   * The time in its earliest intact timestamp, trusted or not. For a document timestamp, its own
   * time.
   */
  timestampTime: string | null;
  /** It is proven to have existed by then: the time of the earliest trusted timestamp. */
  provenTime: string | null;
  /** When its certificates had to be valid: the earliest trusted timestamp over it, else now. */
  validationTime: string;
  /**
   * The PDF's length when this was added: its first so many bytes are the file as it was then. This
   * and the next five fields are null for other formats.
   */
  revisionEnd: number | null;
  fieldName: string | null;
  subFilter: string | null;
  reason: string | null;
  location: string | null;
  certification: 'no-changes' | 'form-filling' | 'annotations' | null;
  /** Sorted with the worst first. A valid signature may have reasons too, as notes. */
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
  /** The SHA-256 of the certificate, in hex. */
  sha256: string;
}

export interface ChainCertificate extends SignerReport {
  /** The workspace trusts this very certificate, so the chain ends here. */
  trustAnchor: boolean;
  /** Null if it was not checked: it is the trust anchor, or the chain had failed already. */
  revocation: RevocationReport | null;
}

export interface RevocationReport {
  /** `not-required`: the certificate names no source, or says that it needs no check. */
  status: 'good' | 'revoked' | 'unknown' | 'not-required';
  /** The rest describes the answer that decided it, if there is one. */
  source: 'ocsp' | 'crl' | null;
  /** It was in the file, and not fetched. */
  embedded: boolean;
  thisUpdate: string | null;
  nextUpdate: string | null;
  revokedAt: string | null;
}
