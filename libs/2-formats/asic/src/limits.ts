const MIB = 2 ** 20;

export const MAX_ENTRIES = 10_000;
/** Of signatures, timestamps and their manifests together. */
export const MAX_PROOF_FILES = 512;
/** What any container may unpack to, however small it is. */
export const FREELY_UNPACKED_BYTES = 64 * MIB;
/** The most that is packed on the event loop. */
export const QUICK_BYTES = MIB / 4;

/** The ceiling has room for the largest document, and for the largest validation data. */
export function unpackedBytesAllowed(fileBytes: number): number {
  return Math.min(FREELY_UNPACKED_BYTES + 100 * fileBytes, 384 * MIB);
}

/** Each reference to a file has it hashed again. */
export function referencedBytesAllowed(fileBytes: number): number {
  return 512 * MIB + 100 * fileBytes;
}
