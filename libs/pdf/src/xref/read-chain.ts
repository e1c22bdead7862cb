import type { Budget } from '../budget.js';
import { checkLimit } from '../limits.js';
import { damaged } from '../pdf-rejected.js';
import { readObjectHeader } from '../syntax/read-object.js';
import { isDigit, Scanner } from '../syntax/scanner.js';
import { isCount, type PdfDict } from '../syntax/values.js';
import { readXrefStream } from './read-stream.js';
import { readXrefTable } from './read-table.js';
import type { XrefSection } from './section.js';

/** Writers that miscount a line end miss a section's start by about this much. */
const NEARBY = [0, -1, 1, -2, 2, -3, 3, -4, 4];

/** Every cross-reference section, the newest first. */
export function readXrefChain(bytes: Buffer, budget: Budget): [XrefSection, ...XrefSection[]] {
  const read = (offset: number): XrefSection => {
    const section = readSection(bytes, offset, budget);
    const hidden = section.kind === 'table' && offsetIn(section.trailer, 'XRefStm');
    return hidden ? section.withHidden(readSection(bytes, hidden, budget)) : section;
  };

  let section = read(readStartXref(bytes, budget));
  const chain: [XrefSection, ...XrefSection[]] = [section];
  const seen = new Set([section.offset]);
  for (let previous; (previous = offsetIn(section.trailer, 'Prev'));) {
    checkLimit('sections', chain.length + 1);
    section = read(previous);
    if (seen.has(section.offset)) throw damaged('its cross-reference sections form a loop');
    seen.add(section.offset);
    chain.push(section);
  }
  return chain;
}

function readStartXref(bytes: Buffer, budget: Budget): number {
  const from = Math.max(0, bytes.length - budget.left('scannedBytes'));
  const found = bytes.subarray(from).lastIndexOf('startxref');
  if (found < 0 && from > 0 && budget.size === 'quick') throw budget.overrun('scannedBytes');
  const at = found < 0 ? -1 : from + found;
  const offset = at < 0 ? undefined : new Scanner(bytes, at + 'startxref'.length, budget).count();
  // Padding after the end is harmless. Objects there are a revision that signing would drop.
  if (offset === undefined || bytes.includes(' 0 obj', at)) {
    throw damaged('its end is missing, so it may have been cut off');
  }
  return offset;
}

/** 0 when there is none, which is also how some writers say so. */
function offsetIn(trailer: PdfDict, key: string): number {
  const offset = trailer.get(key) ?? 0;
  if (!isCount(offset)) throw damaged(`a trailer's /${key} is not an offset`);
  return offset;
}

function readSection(bytes: Buffer, offset: number, budget: Budget): XrefSection {
  for (const shift of NEARBY) {
    if (offset + shift < 0) continue;
    const scanner = new Scanner(bytes, offset + shift, budget);
    scanner.peek();
    const start = scanner.position;
    if (scanner.accept('xref')) return readXrefTable(scanner, start);
    if (!isDigit(bytes[start - 1]) && readObjectHeader(scanner)) {
      return readXrefStream(scanner, start);
    }
  }
  throw damaged(`there are no cross-references at byte ${offset}, where it says they are`);
}
