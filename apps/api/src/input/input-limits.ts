import { MAX_BATCH_SIZE } from '#accounts';
import { KIB, MIB } from '#data';

/** In bytes. */
export const BODY_LIMITS = {
  documents: 512 * MIB,
  /** What such a request has besides its documents, its images and a detached signature. */
  text: 8 * MIB,
  /** The different images of one request, in all. */
  pictures: 128 * MIB,
  /** Room for the largest image in base64, with line breaks. */
  withPicture: 32 * MIB,
  /** Room for the largest trusted list in base64, with line breaks. */
  withList: 48 * MIB,
  /** A signature of ours can enclose 128 MiB of CRLs. */
  signature: 130 * MIB,
  /** Small, because a caller who has not signed in counts against no tenant's memory budget. */
  visitor: 16 * KIB,
  other: MIB,
} as const;

/** Limits the number of chunks in a body, since each has a fixed cost however small it is. */
export const PIECE_LIMITS = { free: 100_000, bytesForOneMore: 64 } as const;

export const JSON_LIMITS = {
  depth: 16,
  /** V8 hashes a key of over 16,383 characters by its length alone, so such keys all collide. */
  keyBytes: 2000,
  keysInObject: 1000,
  entriesInList: 10_000,
  values: 50_000,
  numberCharacters: 1000,
  /**
   * Limits what the scan must inspect one by one: bytes outside strings, and escapes before a
   * quote.
   */
  marks: 1_000_000,
} as const;

export const FORM_LIMITS = {
  /** A `file` and a `reference` for each document of a batch, and the options. */
  parts: 2 * MAX_BATCH_SIZE + 50,
  nameCharacters: 100,
  /** Room for the longest file name, in both of its encodings. */
  headerBytes: 8 * KIB,
  fieldBytes: MIB,
} as const;
