/** A checked RFC 3161 timestamp. */
export interface Timestamp {
  /** The TimeStampToken, exactly as the authority sent it. */
  token: Buffer;
  time: Date;
  /** The token's certificates as DER, the authority's own first. */
  certificates: Buffer[];
}

/** Timestamps a SHA-256, SHA-384 or SHA-512 digest. Its length tells which. */
export type TimestampFunction = (digest: Buffer) => Promise<Timestamp>;

/** The largest reply that is accepted, in bytes. A PDF's signature reserves this much space. */
export const MAX_TIMESTAMP_SIZE = 16_384;

export type TimestampFailure = 'unreachable' | 'refused' | 'invalid';

/** No timestamp was obtained. Asking again is always safe. */
export class TimestampFailed extends Error {
  override readonly name = 'TimestampFailed';

  constructor(
    readonly reason: TimestampFailure,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
