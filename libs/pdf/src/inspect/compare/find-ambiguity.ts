import { WITH_REPEATED_KEY } from '../../syntax/read-value.js';
import { isCount, PdfRef, PdfStream, type PdfValue } from '../../syntax/values.js';
import { readStartXref, startAt } from '../../xref/find-start.js';
import type { Revision } from '../revisions/revision.js';
import type { ReferenceGraph } from './reference-graph.js';

const HEADER_BEFORE_OBJ = /(?<!\d)(\d+)[\s\0]+\d+[\s\0]*$/;
const LONGEST_HEADER = 48;

/**
 * Why another reader might see something else in `after` than we do: by repairing the file, by
 * resolving a contradiction its own way, or by knowing less of the format. The graph holds `after`.
 */
export function findAmbiguity(
  before: Revision,
  after: Revision,
  graph: ReferenceGraph,
  replaced: number[],
): string | undefined {
  if (!isLinkedExactly(before, after)) return 'its cross-references are not where it says';

  if (WITH_REPEATED_KEY.has(after.trailer)) return 'its trailer gives a key twice';
  for (const section of after.sections) {
    for (const number of section.numbers()) {
      const isHidden =
        section.findListed(number)?.kind === 'free' && section.find(number)?.kind !== 'free';
      if (isHidden && before.entry(number)?.kind === 'plain') {
        return `object ${number} is both deleted and kept`;
      }
    }
  }
  for (const number of replaced) {
    const fault = objectFault(before, after, graph, number);
    if (fault) return `object ${number} ${fault}`;
  }
  const stray = findUnlistedObject(before, after, graph);
  return stray === undefined
    ? undefined
    : `it holds a version of object ${stray} that it does not list`;
}

function isLinkedExactly(before: Revision, { bytes, sections, budget }: Revision): boolean {
  const links = [
    readStartXref(bytes, budget).offset,
    ...sections.map((it) => it.trailer.get('Prev')),
  ];
  const linked = [...sections, before.sections[0]].every(({ offset }, index) => {
    const link = links[index];
    return isCount(link) && startAt(bytes, link, budget)?.offset === offset;
  });
  return linked && !sections.some((it) => it.misnumbered);
}

function objectFault(
  before: Revision,
  after: Revision,
  graph: ReferenceGraph,
  number: number,
): string | undefined {
  const ref = after.refTo(number);
  if (!ref) return undefined;
  const entry = after.entry(number);
  if (entry?.kind === 'plain' && after.locate(number)?.shifted !== false) return 'is misplaced';
  if (!graph.knows(number)) return undefined;
  if (graph.containerParts.has(number) && before.refTo(number)) return 'changes an object stream';
  const value = after.read(ref);
  if (entry?.kind === 'compressed') {
    const container = after.openedContainer(entry.container);
    if (!container?.holdsAt(entry.index, number)) return 'is misplaced in its object stream';
  }
  return isAmbiguous(after, value) ? 'gives a key twice, or a wrong generation' : undefined;
}

function isAmbiguous(revision: Revision, value: PdfValue): boolean {
  if (value instanceof PdfRef) {
    return (revision.refTo(value.number) ?? value).generation !== value.generation;
  }
  if (value instanceof PdfStream) return isAmbiguous(revision, value.dict);
  if (value instanceof Map && WITH_REPEATED_KEY.has(value)) return true;
  const items = value instanceof Map ? [...value.values()] : Array.isArray(value) ? value : [];
  return items.some((item) => isAmbiguous(revision, item));
}

/** A reader that repairs a file takes the last header of each number, even one inside a stream. */
function findUnlistedObject(
  before: Revision,
  after: Revision,
  graph: ReferenceGraph,
): number | undefined {
  const { bytes } = after;
  for (let at = before.bytes.length; (at = bytes.indexOf('obj', at + 1)) >= 0;) {
    after.budget.spend('values');
    const from = Math.max(0, at - LONGEST_HEADER);
    const header = HEADER_BEFORE_OBJ.exec(bytes.toString('latin1', from, at));
    const number = Number(header?.[1]);
    if (!header || !graph.knows(number)) continue;
    if ((after.locate(number)?.offset ?? -1) < from + header.index) return number;
  }
  return undefined;
}
