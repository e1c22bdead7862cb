import type { Budget } from '../budget.js';
import { checkLimit } from '../limits.js';
import { damaged } from '../pdf-rejected.js';
import type { Bytes } from '../syntax/bytes.js';
import { isCount, type PdfDict } from '../syntax/values.js';
import { findLast, readStartXref, startAt, startNear, type Start } from './find-start.js';
import { readXrefStream } from './read-stream.js';
import { readXrefTable } from './read-table.js';
import type { XrefSection } from './section.js';

/** Every cross-reference section, the newest first, or those back to the one at `oldest`. */
export function readXrefChain(
  bytes: Bytes,
  skew: number,
  budget: Budget,
  oldest?: number,
): [XrefSection, ...XrefSection[]] {
  const readAt = (offset: number): XrefSection =>
    readSection(startNear(bytes, offset, budget), offset);
  const withHidden = (section: XrefSection): XrefSection => {
    const hidden = section.kind === 'table' && offsetIn(section.trailer, 'XRefStm');
    return hidden ? section.withHidden(readAt(hidden)) : section;
  };

  let section = withHidden(readNewest(bytes, skew, budget));
  const chain: [XrefSection, ...XrefSection[]] = [section];
  const seen = new Set([section.offset]);
  for (let previous; section.offset !== oldest && (previous = offsetIn(section.trailer, 'Prev'));) {
    checkLimit('sections', chain.length + 1);
    budget.spend('values', 20);
    section = withHidden(readAt(previous));
    if (seen.has(section.offset)) throw damaged('its cross-reference sections form a loop');
    seen.add(section.offset);
    chain.push(section);
  }
  // A new revision can correct the offsets of objects, but not the offsets that link sections.
  if (skew > 0 && chain.length > 1) throw damaged('its offsets count the bytes before its header');
  return chain;
}

function readNewest(bytes: Bytes, skew: number, budget: Budget): XrefSection {
  const { at, offset } = readStartXref(bytes, budget);
  const stated = startNear(bytes, offset - skew, budget);
  if (stated) return readSection(stated, offset);
  // However wrong the offset, a table that ends right at `startxref` can only be the one meant.
  const last = startAt(bytes, findLast(bytes.subarray(0, at), 'xref', budget), budget);
  const section = readSection(last, offset);
  last?.scanner.peek();
  if (last?.scanner.position !== at) throw missing(offset);
  return section;
}

function readSection(start: Start | undefined, statedOffset: number): XrefSection {
  if (!start) throw missing(statedOffset);
  return (start.object ? readXrefStream : readXrefTable)(start.scanner, start.offset);
}

/** 0 when there is none, which is also how some writers say so. */
function offsetIn(trailer: PdfDict, key: string): number {
  const offset = trailer.get(key) ?? 0;
  if (!isCount(offset)) throw damaged(`a trailer's /${key} is not an offset`);
  return offset;
}

function missing(offset: number): Error {
  return damaged(`there are no cross-references at byte ${offset}, where it says they are`);
}
