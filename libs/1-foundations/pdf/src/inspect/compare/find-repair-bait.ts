import { ObjectStream } from '../../streams/object-stream.js';
import { Scanner } from '../../syntax/scanner.js';
import { isCount, nameOf, PdfStream } from '../../syntax/values.js';
import { readStartXref, startAt } from '../../xref/find-start.js';
import { readXrefTable } from '../../xref/read-table.js';
import type { XrefSection } from '../../xref/section.js';
import type { Revision } from '../revisions/revision.js';
import type { ReferenceGraph } from './reference-graph.js';

const STANDARD_ROWS = /\d{10} \d{5} [nf](?: \r| \n|\r\n)|^\d+ \d+ *[\r\n]/gm;
/** On one line, so that no comment can lie within it, and not the end of a longer number. */
const PLAIN_HEADER = /^[^\d.+-]\s*\d+ +\d+ *obj$/;
const NUMBERS_AT_END = /\d[\s\0]+\d+[\s\0]*$/;
/** A comment or a dictionary may stand between a header's numbers and its keyword. */
const LEAD_OF_KEYWORD = /[\d>\r\n][ \t\f\0]*$|^[\s\0]*$/;
const LONGEST_LEAD = 256;

/**
 * A reader that hits an error repairs the file. It then uses the last header of each object number
 * (even one inside a stream), every member of every object stream, and the last trailer. This
 * reports what in `after` would trigger a repair, or what a repair would find that the
 * cross-references omit.
 */
export function findRepairBait(
  before: Revision,
  after: Revision,
  graph: ReferenceGraph,
  replaced: number[],
): string | undefined {
  if (after.sections.some((it) => it.kind === 'table' && !hasStandardRows(after, it))) {
    return 'its cross-reference table is malformed';
  }
  if (!endsWithTrailer(after)) return 'something follows its trailer';
  const isBaited =
    hasUnlistedHeader(before, after) || replaced.some((it) => hasUnlistedMember(after, graph, it));
  return isBaited ? 'it holds an object that it does not list' : undefined;
}

function hasStandardRows({ bytes, budget }: Revision, { offset }: XrefSection): boolean {
  const rows = bytes.toString('latin1', offset + 'xref'.length, bytes.indexOf('trailer', offset));
  budget.spend('scannedBytes', rows.length);
  return rows.replace(STANDARD_ROWS, '').trim() === '';
}

function endsWithTrailer({ bytes, budget, sections: [{ kind, offset }] }: Revision): boolean {
  const start = kind === 'table' ? offset + 'xref'.length : bytes.indexOf('endstream', offset);
  const scanner = new Scanner(bytes, Math.max(start, offset), budget);
  if (kind === 'table') readXrefTable(scanner, offset);
  else if (!scanner.accept('endstream') || !scanner.accept('endobj')) return false;
  scanner.peek();
  return scanner.position === readStartXref(bytes, budget).at;
}

function hasUnlistedHeader(before: Revision, after: Revision): boolean {
  const { bytes, budget } = after;
  const listed = listedHeaderEnds(after);
  for (let at = before.bytes.length - 1; (at = bytes.indexOf('obj', at + 1)) >= 0;) {
    budget.spend('values');
    const end = at + 'obj'.length;
    if (listed.has(end) || bytes.toString('latin1', at - 'end'.length, at) === 'end') continue;
    budget.spend('values', 50);
    const lead = bytes.toString('latin1', Math.max(0, at - LONGEST_LEAD), at);
    const startsWord = /[a-z]/i.test(bytes.toString('latin1', end, end + 1));
    if ((startsWord ? NUMBERS_AT_END : LEAD_OF_KEYWORD).test(lead)) return true;
  }
  return false;
}

function listedHeaderEnds({ bytes, budget, sections }: Revision): Set<number> {
  const offsets = sections.flatMap((section) => [
    section.offset,
    section.trailer.get('XRefStm'),
    ...[...section.numbers()].map((number) => {
      const entry = section.find(number);
      return entry?.kind === 'plain' ? entry.offset : undefined;
    }),
  ]);
  return new Set(
    offsets.filter(isCount).flatMap((offset) => {
      const end = startAt(bytes, offset, budget)?.scanner.position;
      return end && PLAIN_HEADER.test(bytes.toString('latin1', offset - 1, end)) ? end : [];
    }),
  );
}

function hasUnlistedMember(after: Revision, graph: ReferenceGraph, number: number): boolean {
  const ref = after.entry(number)?.kind === 'plain' && after.refTo(number);
  const value = ref && after.read(ref, false);
  if (!(value instanceof PdfStream) || nameOf(after.get(value.dict, 'Type')) !== 'ObjStm') {
    return false;
  }
  const { numbers } =
    after.openedContainer(number) ?? new ObjectStream(value, after.resolve, after.budget);
  return numbers.some((member) => {
    const entry = after.entry(member);
    return graph.knows(member) && !(entry?.kind === 'compressed' && entry.container === number);
  });
}
