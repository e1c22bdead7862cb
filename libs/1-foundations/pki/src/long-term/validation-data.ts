import { createHash } from 'node:crypto';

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
  /** It comes from a certificate, so treat it as customer input. */
  url: string;
  request?: Buffer;
  /** For `crl`: whose status is wanted. */
  about?: { certificate: Buffer; issuer: Buffer };
  /** A larger response is rejected. */
  maxBytes: number;
  /** The cache key. Queries that have the same answer share it. */
  key: string;
  /** The key of the whole CRL, if `key` is that of its excerpt for one certificate. */
  wholeKey?: string;
  /** The response to a request sent before this time must not be reused. */
  askedSince?: Date;
}

/** The I/O behind `collectValidationData`. Everything that it returns is checked before use. */
export interface ValidationSources {
  /** Returns the body of a 200, and otherwise throws. */
  fetch(query: SourceQuery): Promise<Buffer>;
  /**
   * Stores only answers that passed every check. A cached answer that later fails a check is
   * fetched again.
   */
  cache?: {
    get(key: string, askedSince?: Date): Buffer | undefined;
    set(key: string, answer: Buffer, expiresAt: Date): void;
  };
  /** Waits, so that a responder's clock can catch up with the timestamp's time. */
  wait?(ms: number): Promise<void>;
  /** Supplies a CRL for a certificate that names no revocation source. See `sandboxCrlFor`. */
  localCrl?(certificate: Buffer, asOf?: Date): Promise<Buffer | undefined>;
}

/** The items of `added` that are not in `present`, without duplicates. */
export function missingFrom(present: readonly Buffer[], added: readonly Buffer[]): Buffer[] {
  const missing: Buffer[] = [];
  for (const item of added) {
    const same = (other: Buffer): boolean => other === item || other.equals(item);
    if (!present.some(same) && !missing.some(same)) missing.push(item);
  }
  return missing;
}

/** All of it, without duplicates. */
export function unitedData(all: ValidationData[]): ValidationData {
  const united = (kind: keyof ValidationData): Buffer[] => {
    const items = all.flatMap((data) => data[kind]);
    const byDigest = items.map(
      (item) => [createHash('sha256').update(item).digest('hex'), item] as const,
    );
    return [...new Map(byDigest).values()];
  };
  return {
    certificates: united('certificates'),
    ocspResponses: united('ocspResponses'),
    crls: united('crls'),
  };
}
