const MIB = 2 ** 20;

export const MAX_XML_BYTES = 128 * MIB;
/** Counted as `<` and `=` before parsing. Each takes up to 200 bytes in the tree. */
export const MAX_TAGS_AND_ATTRIBUTES = 3_000_000;
export const MAX_DEPTH = 256;
export const MAX_SIGNATURES = 256;
export const MAX_REFERENCES = 10_000;
export const MAX_TRANSFORMS = 8;
export const MAX_FILTER_STEPS = 16;
export const MAX_MANIFEST_DEPTH = 4;

/** The most that is parsed on the event loop. */
export const QUICK_BYTES = MIB / 8;

/**
 * The work that one file may cause, in bytes that its transforms produce. Other work is converted
 * to bytes. The cap also bounds memory, since those bytes are kept.
 */
export function workAllowed(fileBytes: number, quick: boolean): number {
  return quick ? MIB : Math.min(32 * MIB + 100 * fileBytes, 768 * MIB);
}

/** One step of an XPath evaluation, or one visit to a node. */
export const WORK_OF_A_STEP = 4;

/**
 * How long all of a file's XPaths may take. libxml2 counts their steps, but one step can read all
 * the text of the file.
 */
export function xpathMsAllowed(fileBytes: number): number {
  return Math.min(1000 + (1000 * fileBytes) / MIB, 6000);
}
