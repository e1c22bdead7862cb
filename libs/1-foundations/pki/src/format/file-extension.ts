import type { ValidationData } from '../long-term/validation-data.js';
import type { TimestampFunction } from '../timestamps/timestamp.js';
import type { SignatureEntry, SignatureLevel, VerificationSubject } from '../verify/report.js';
import type { DocumentAccess } from './document-access.js';
import type { Packaging } from './packaging.js';

/** A signed file from anyone, and the means to raise its signatures. There is no key in it. */
export interface ExtendingFile extends Omit<VerificationSubject, 'document'> {
  level: Exclude<SignatureLevel, 'B'>;
  packaging: Packaging;
  /** The signed file, or the data that a detached `signature` signs. */
  document: DocumentAccess;
  /** A later attempt gets the same timestamp for the same digest. */
  timestamp: TimestampFunction;
  /** Keeps JSON for later attempts. Call it after a timestamp whose digest they could not repeat. */
  checkpoint?: (state: () => object) => void;
  /** From the last `checkpoint` that was stored. */
  state?: object;
  /**
   * For the chains of these signers, as of this timestamp, and for the timestamp's own chain.
   *
   * @param signers Has the certificates of a signature and of its countersignatures, in DER. Any
   *   that signed nothing in the file are ignored.
   * @param known What the file holds. It is used before any server is asked.
   */
  signatureData: (
    token: Buffer,
    signers: Buffer[],
    known: ValidationData,
  ) => Promise<ValidationData>;
  /** For the signers' chains alone, as of now. For a format that wants it before a timestamp. */
  signerData?: (signers: Buffer[], known: ValidationData) => Promise<ValidationData>;
  /** For the chain of an archive timestamp. `known` is used before any server is asked. */
  timestampData: (token: Buffer, known?: ValidationData) => Promise<ValidationData>;
}

/**
 * How a format extends a file that is already signed. The service verifies the file first, and goes
 * on only if every signature is intact. It verifies the result too, and delivers it only if every
 * signature has reached the level.
 */
export interface FileExtension {
  /** One of the format's `packagings`, for a file that it recognises. It says what the result is. */
  packagingOf(subject: VerificationSubject): Packaging;
  /** The entries that it extends, if the others lie in signed data, which cannot change. */
  reachable?(signatures: SignatureEntry[]): SignatureEntry[];
  /**
   * Takes every signature to the level. What a signature has is kept, except that LTA always adds an
   * archive timestamp. It runs on the event loop, so it reads the document only in `tasks`. After a
   * failure it is called again.
   */
  extend(extending: ExtendingFile): Promise<Buffer>;
}
