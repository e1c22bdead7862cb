import { byteAt, type Bytes } from '../syntax/bytes.js';
import { readValue } from '../syntax/read-value.js';
import { isDigit, Scanner } from '../syntax/scanner.js';
import { XrefSection, type Subsection, type XrefEntry } from './section.js';

const ENTRY_WIDTH = 20;
const IN_USE = 0x6e;
const FREE = 0x66;
const STANDARD_ENTRY = /^\d{10} \d{5} [nf][ \r][\r\n]$/;
const HEAD_OF_FREE_LIST = '0000000000 65535 f';

/** The scanner stands just past the keyword `xref`, which is at `offset`. */
export function readXrefTable(scanner: Scanner, offset: number): XrefSection {
  const subsections: Subsection[] = [];
  while (!scanner.accept('trailer')) {
    scanner.budget.spend('values', 4);
    const first = scanner.count();
    const count = scanner.count();
    if (first === undefined || count === undefined) {
      throw scanner.expected('a cross-reference subsection or the trailer');
    }
    scanner.peek();
    // Some scanners number their table from 1, though it starts with the entry of object 0.
    const misnumbered =
      first === 1 && subsections.length === 0 && textAt(scanner, 0).startsWith(HEAD_OF_FREE_LIST);
    const entries = passEntries(scanner, count);
    subsections.push({ first: misnumbered ? 0 : first, count, misnumbered, ...entries });
  }
  const trailer = readValue(scanner);
  if (!(trailer instanceof Map)) throw scanner.expected('the trailer dictionary');
  return new XrefSection('table', offset, trailer, subsections);
}

/** Entries of the standard width are skipped and decoded on demand. Any others must be read now. */
function passEntries(scanner: Scanner, count: number): Pick<Subsection, 'entry' | 'misshapen'> {
  const { bytes, position: start, budget } = scanner;
  const isStandard = (index: number): boolean => STANDARD_ENTRY.test(textAt(scanner, index));
  if (count > 1 && [0, 1, count - 1].every(isStandard)) {
    scanner.position += count * ENTRY_WIDTH;
    const entry = (index: number): XrefEntry => {
      const at = start + index * ENTRY_WIDTH;
      return readStandardEntry(bytes, at) ?? readEntry(new Scanner(bytes, at, budget));
    };
    return { entry };
  }
  const misshapen = count > 1 || (count === 1 && !isStandard(0));
  const entries: XrefEntry[] = [];
  while (entries.length < count) entries.push(readEntry(scanner));
  return { entry: (index) => entries[index] as XrefEntry, misshapen };
}

/**
 * A fast path without a scanner for standard entries, since every entry is checked before signing.
 */
function readStandardEntry(bytes: Bytes, at: number): XrefEntry | undefined {
  const offset = readDigits(bytes, at, 10);
  const generation = readDigits(bytes, at + 11, 5);
  if (offset === undefined || generation === undefined) return undefined;
  const use = byteAt(bytes, at + 17);
  if (use === IN_USE) return inUse(offset, generation);
  return use === FREE ? { kind: 'free' } : undefined;
}

function readDigits(bytes: Bytes, start: number, count: number): number | undefined {
  let value = 0;
  for (let at = start; at < start + count; at++) {
    const byte = byteAt(bytes, at);
    if (!isDigit(byte)) return undefined;
    value = value * 10 + byte - 0x30;
  }
  return value;
}

/** macOS lists objects that it left out as in use, at offset 0. */
function inUse(offset: number, generation: number): XrefEntry {
  return offset ? { kind: 'plain', offset, generation } : { kind: 'free' };
}

function textAt({ bytes, position }: Scanner, index: number): string {
  const start = position + index * ENTRY_WIDTH;
  return bytes.toString('latin1', start, start + ENTRY_WIDTH);
}

function readEntry(scanner: Scanner): XrefEntry {
  scanner.budget.spend('values');
  const offset = scanner.count();
  const generation = scanner.count();
  if (offset !== undefined && generation !== undefined) {
    if (scanner.accept('f')) return { kind: 'free' };
    if (scanner.accept('n')) return inUse(offset, generation);
  }
  throw scanner.expected('a cross-reference entry');
}
