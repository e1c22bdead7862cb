import { Budget } from '../budget.js';
import { checkLimit } from '../limits.js';
import { damaged, orDamage, PdfRejected } from '../pdf-rejected.js';
import type { ObjectStream } from '../streams/object-stream.js';
import type { Bytes } from '../syntax/bytes.js';
import type { PdfDict } from '../syntax/values.js';
import { startAt, startNear } from '../xref/find-start.js';
import {
  findEntry,
  MAX_GENERATION,
  wasInUse,
  XrefSection,
  type Subsection,
  type XrefChain,
  type XrefEntry,
} from '../xref/section.js';
import { isObjectAt } from './check-headers.js';
import { ambiguous, scanObjects, type Scan } from './scan-objects.js';

/** Signing reads a few objects. A repair reads them all. */
const BUDGET_SCALE = 4;

type Entries = Map<number, XrefEntry>;

/**
 * Reads a document with these cross-references, and returns a function that opens its object
 * streams.
 */
export type OpenContainers = (chain: XrefChain) => (number: number, budget: Budget) => ObjectStream;

export interface Rebuilt {
  /** Lists every object. This section exists only in memory. */
  section: XrefSection;
  /** Whether the file's own cross-references find the same objects, apart from deleted ones. */
  isAsListed: boolean;
  /** The corrected entries, if the only fault is that some offsets are off by a few bytes. */
  corrections?: XrefSection;
}

/**
 * Lists the last version of each object, as viewers do. `listed` is the file's own cross-reference
 * chain, if it is readable.
 */
export function rebuildSection(
  body: Bytes,
  listed: XrefChain | undefined,
  open: OpenContainers,
  documentBudget: Budget,
): Rebuilt {
  const budget = documentBudget.size === 'full' ? new Budget('full', BUDGET_SCALE) : documentBudget;
  const scan = scanObjects(body, budget);
  const trailer = chooseTrailer(scan);
  const plain = plainEntries(scan);
  const container = open([toSection(plain, trailer)]);
  const listedEntry = (number: number): XrefEntry | undefined =>
    listed && entryOrNone(listed, number, budget);

  const entries: Entries = new Map();
  const stillListed = new Map<number, XrefEntry>();
  const crossReferences = new Set<number>();
  for (const { ref, offset, streamType } of scan.objects) {
    const last = plain.get(ref.number);
    if (last?.kind !== 'plain' || last.offset !== offset) continue;
    entries.set(ref.number, last);
    if (streamType === 'XRef') crossReferences.add(ref.number);
    if (streamType !== 'ObjStm') continue;
    container(ref.number, budget).numbers.forEach((number, index) => {
      const entry = { kind: 'compressed', container: ref.number, index } as const;
      checkLimit('objectNumber', number);
      if (number > 0) entries.set(number, entry);
      if (isSamePlace(entry, listedEntry(number))) stillListed.set(number, entry);
    });
  }

  // A viewer that uses the entries that are still correct must see the same objects as one that
  // scans the file.
  for (const section of listed ?? []) {
    for (const number of section.numbers()) {
      const entry = listedEntry(number);
      if (number > 0 && entry?.kind === 'plain' && isObjectAt(body, number, entry, budget)) {
        stillListed.set(number, { ...entry, offset: headerOffset(body, entry.offset, budget) });
      }
    }
  }
  for (const [number, entry] of stillListed) {
    if (!entries.has(number)) entries.set(number, entry);
    else if (!isSamePlace(entry, entries.get(number))) throw twoVersions(number);
  }

  const wasDeleted = (number: number): boolean =>
    listed !== undefined &&
    listedEntry(number)?.kind === 'free' &&
    orDamage(() => wasInUse(listed, number, budget)) === true;
  const missed = [...entries].filter(
    ([number]) => !stillListed.has(number) && !crossReferences.has(number) && !wasDeleted(number),
  );
  const rebuilt = { section: toSection(entries, trailer), isAsListed: missed.length === 0 };
  if (!listed || !missed.every(([number, it]) => isNear(body, it, listedEntry(number), budget))) {
    return rebuilt;
  }
  const [newest] = listed;
  const subsections = subsectionsOf(new Map(missed));
  return {
    ...rebuilt,
    corrections: new XrefSection(newest.kind, newest.offset, newest.trailer, subsections),
  };
}

function isNear(
  body: Bytes,
  found: XrefEntry,
  listed: XrefEntry | undefined,
  budget: Budget,
): boolean {
  if (found.kind !== 'plain' || listed?.kind !== 'plain') return false;
  const start = startNear(body, listed.offset, budget, ({ offset }) => offset === found.offset);
  return start !== undefined && found.generation === listed.generation;
}

/**
 * Picks the last trailer that names a catalog. The final trailer of a linearized file names none.
 */
function chooseTrailer({ trailers }: Scan): PdfDict {
  const trailer = trailers.findLast((it) => it.has('Root'));
  if (!trailer) throw damaged('it has no catalog');
  if (!trailer.has('Encrypt') && trailers.some((it) => it.has('Encrypt'))) {
    throw ambiguous('only some of its trailers say that it is encrypted');
  }
  return trailer;
}

function plainEntries({ objects }: Scan): Entries {
  const entries: Entries = new Map();
  for (const { ref, offset } of objects) {
    const { number, generation } = ref;
    const older = entries.get(number);
    // Some viewers take the last version, and some the one of the highest generation.
    if (older?.kind === 'plain' && older.generation > generation) throw twoVersions(number);
    if (generation > MAX_GENERATION) throw damaged(`object ${number} has an impossible generation`);
    entries.set(number, { kind: 'plain', offset, generation });
  }
  return entries;
}

function entryOrNone(chain: XrefChain, number: number, budget: Budget): XrefEntry | undefined {
  const entry = orDamage(() => findEntry(chain, number, budget));
  if (!(entry instanceof PdfRejected)) return entry;
  budget.spend('values', 20);
  return undefined;
}

function headerOffset(body: Bytes, listedOffset: number, budget: Budget): number {
  return startAt(body, listedOffset, budget)?.offset ?? listedOffset;
}

function isSamePlace(one: XrefEntry, other: XrefEntry | undefined): boolean {
  if (one.kind === 'plain') return other?.kind === 'plain' && one.offset === other.offset;
  return (
    one.kind === 'compressed' &&
    other?.kind === 'compressed' &&
    one.container === other.container &&
    one.index === other.index
  );
}

function twoVersions(number: number): PdfRejected {
  return ambiguous(`it has two versions of object ${number}`);
}

function subsectionsOf(entries: Entries): Subsection[] {
  const subsections: Subsection[] = [];
  for (const first of Uint32Array.from(entries.keys()).sort()) {
    const last = subsections.at(-1);
    if (last && last.first + last.count === first) last.count++;
    else subsections.push({ first, count: 1, entry: (at) => entries.get(first + at) as XrefEntry });
  }
  return subsections;
}

function toSection(entries: Entries, trailer: PdfDict): XrefSection {
  // Only a stream can list what is in an object stream.
  const needsStream = [...entries.values()].some(({ kind }) => kind === 'compressed');
  return new XrefSection(needsStream ? 'stream' : 'table', 0, trailer, subsectionsOf(entries));
}
