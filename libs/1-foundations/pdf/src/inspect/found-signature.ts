import type { Certification } from '../signing/field-lock.js';
import type { RedrawnRegions } from './covering/region.js';

export type ChangeKind =
  /** A further signature with its field and appearance, or a new empty signature field. */
  | 'signature'
  | 'document-timestamp'
  /** The document security store. */
  | 'validation-data'
  | 'form-filling'
  | 'annotations'
  /** The information dictionary, XMP, or the PDF version. */
  | 'metadata'
  /** What a page draws, its resources or its size. */
  | 'page-content'
  /** Pages added, removed or reordered. */
  | 'pages'
  | 'locked-field'
  /** A signature was removed, replaced or hidden. */
  | 'signature-removed'
  /** Bytes after the last revision, other than white space. */
  | 'trailing-data'
  | 'other';

/** `forbidden` makes a signature invalid. `unrecognised` makes it indeterminate. */
export type ChangeVerdict = 'permitted' | 'forbidden' | 'unrecognised';

export interface LaterChange {
  kind: ChangeKind;
  verdict: ChangeVerdict;
  /** A sentence. It may name a field of the document, so it must not be logged. */
  description: string;
}

/** Counted from the file's first byte. */
export interface ByteRange {
  start: number;
  length: number;
}

/** What the document security store holds, each in DER as it is stored, and unchecked. */
export interface SecurityStore {
  certificates: Buffer[];
  /** Each should be a whole OCSPResponse. */
  ocspResponses: Buffer[];
  crls: Buffer[];
}

/** A signature as the PDF presents it. Nothing here has been checked cryptographically. */
export interface FoundSignature {
  /** Fully qualified. Empty for a signature that no named field holds. */
  fieldName: string;
  kind: 'signature' | 'document-timestamp';
  /** Such as `ETSI.CAdES.detached`, `adbe.pkcs7.detached` or `ETSI.RFC3161`. */
  subFilter?: string;
  /** The bytes of /Contents: never decrypted, and with their padding. Empty if there are none. */
  contents: Buffer;
  /** What was signed. Always inside the file: empty if /ByteRange is malformed or reaches past it. */
  byteRanges: ByteRange[];
  /**
   * A sentence that describes the fault. Absent if the ranges start at 0, skip exactly /Contents
   * and end where a revision ends. A signature with a fault is invalid, and its `laterChanges` may
   * be incomplete.
   */
  byteRangeFault?: string;
  /** The ranges are sound, and only white space follows them. */
  coversWholeDocument: boolean;
  /** /M: the time that the signer claims, which proves nothing. */
  claimedTime?: Date;
  name?: string;
  reason?: string;
  location?: string;
  /** What it permits, if it certifies the document. */
  certification?: Certification;
  /** What followed it, oldest first and without repeats. Valid only if all are `permitted`. */
  laterChanges: LaterChange[];
  /**
   * The fields of later signatures that draw on a page. Such a drawing is harmless only if its
   * signer is trusted.
   */
  drawnOverBy: string[];
  /**
   * Where the signed pages may look different now, for `CoverFinder`. Absent if that cannot be
   * determined.
   */
  redrawn?: RedrawnRegions;
  /** The document's store as its last revision has it. All signatures share the one object. */
  securityStore: SecurityStore;
}

export interface InspectOptions {
  /** The user or owner password. It is ignored if the file needs none. */
  password?: string;
}
