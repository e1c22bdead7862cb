import { CheckFailed } from './check-failed.js';

const CONSTRUCTED = 0x20;
const INDEFINITE = 0x80;
export const END_OF_CONTENTS_BYTES = 2;
const MAX_DEPTH = 64;

export class PastLimit extends CheckFailed {}

export function isConstructed(tag: number): boolean {
  return (tag & CONSTRUCTED) !== 0;
}

/** Where the content of the value at `offset` lies. An indefinite length has no `end`. */
export function headerAt(bytes: Buffer, offset: number): { start: number; end?: number } {
  const first = bytes.readUInt8(offset + 1);
  const lengthBytes = Math.max(0, first - INDEFINITE);
  const start = offset + 2 + lengthBytes;
  if (first === INDEFINITE) return { start };
  return { start, end: start + (lengthBytes ? bytes.readUIntBE(offset + 2, lengthBytes) : first) };
}

/**
 * The BER value at the start of `bytes`, without the padding that follows it. This checks the
 * whole structure and allocates no tree, so it can refuse one that would fill the memory.
 *
 * @param uncounted The tags on the way to values whose content does not count towards `maxValues`.
 */
export function firstValue(bytes: Buffer, maxValues = Infinity, uncounted?: number[]): Buffer {
  let values = 0;
  /** @param followed How many of the tags in `uncounted` the enclosing values have. */
  const endOf = (offset: number, depth: number, followed: number): number => {
    if (followed !== uncounted?.length && ++values > maxValues)
      throw new PastLimit(`it holds more than ${maxValues} values`);
    if (depth > MAX_DEPTH) throw new PastLimit(`it nests deeper than ${MAX_DEPTH} levels`);
    const { start, end } = headerAt(bytes, offset);
    const tag = bytes.readUInt8(offset);
    const hasMembers = isConstructed(tag);
    if (followed === depth && tag === uncounted?.[depth]) followed++;
    let next = start;
    if (end === undefined) {
      if (!hasMembers) throw new Error('A primitive ASN.1 value has an indefinite length.');
      while (bytes.readUInt16BE(next) !== 0) next = endOf(next, depth + 1, followed);
      return next + END_OF_CONTENTS_BYTES;
    }
    if (end > bytes.length) throw new CheckFailed('it is cut short');
    if (hasMembers) while (next < end) next = endOf(next, depth + 1, followed);
    if (next > end) throw new CheckFailed('a value reaches past the one that holds it');
    return end;
  };
  return bytes.subarray(0, endOf(0, 0, 0));
}

export function endOfValue(bytes: Buffer, offset: number): number {
  return headerAt(bytes, offset).end ?? offset + firstValue(bytes.subarray(offset)).length;
}

/** The content of exactly one encoded value, without its header and its end marker. */
export function contentOf(encoded: Buffer): Buffer {
  const { start, end } = headerAt(encoded, 0);
  if (end === undefined) return encoded.subarray(start, -END_OF_CONTENTS_BYTES);
  if (end !== encoded.length) throw new Error('An ASN.1 value has another length than it states.');
  return encoded.subarray(start);
}

/**
 * Cuts a constructed value into its members, as views. It does not look into a member whose length
 * is stated, so it suits a CRL of 100,000 entries.
 */
export function* membersOf(encoded: Buffer | undefined): Generator<Buffer, undefined> {
  if (!encoded) throw new Error('An ASN.1 structure lacks a member.');
  const content = contentOf(encoded);
  for (let offset = 0; offset < content.length;) {
    const end = endOfValue(content, offset);
    if (end > content.length) throw new Error('An ASN.1 value is cut short.');
    yield content.subarray(offset, end);
    offset = end;
  }
}
