/** What a validator needs to judge a signature without asking anyone. All of it is DER. */
export interface ValidationData {
  certificates: Buffer[];
  /** Whole OCSPResponse structures. */
  ocspResponses: Buffer[];
  crls: Buffer[];
}

/** A GET of `url`; for `ocsp`, a POST of `request` as `application/ocsp-request`. */
export interface SourceQuery {
  kind: 'ocsp' | 'crl' | 'caIssuers';
  /** From a certificate, and so customer input. */
  url: string;
  request?: Buffer;
  /** No longer answer is used. */
  maxBytes: number;
  /** The same for all queries that have the same answer. */
  key: string;
  /** A request that was sent before this moment cannot stand in for this one. */
  askedSince?: Date;
}

/** The I/O behind `collectValidationData`. Nothing that it answers is trusted unchecked. */
export interface ValidationSources {
  /** Answers the body of a 200, and otherwise throws. */
  fetch(query: SourceQuery): Promise<Buffer>;
  /** Gets only answers that passed every check. One that fails when it comes back is fetched anew. */
  cache?: {
    get(key: string, askedSince?: Date): Buffer | undefined;
    set(key: string, answer: Buffer, expiresAt: Date): void;
  };
  /** Lets a responder's clock reach the timestamp's time. */
  wait?(ms: number): Promise<void>;
  /** Is asked about a certificate that names no source. See `sandboxCrlFor`. */
  localCrl?(certificate: Buffer, asOf?: Date): Promise<Buffer | undefined>;
}

/** The members of `added` that `present` lacks, each once. */
export function missingFrom(present: readonly Buffer[], added: readonly Buffer[]): Buffer[] {
  const missing: Buffer[] = [];
  for (const item of added) {
    const same = (other: Buffer): boolean => other.equals(item);
    if (!present.some(same) && !missing.some(same)) missing.push(item);
  }
  return missing;
}
