import type { Budget } from '../budget.js';
import { orDamage, PdfRejected } from '../pdf-rejected.js';
import { byteAt, type Bytes } from '../syntax/bytes.js';
import { isDigit } from '../syntax/scanner.js';
import { isCount, type PdfValue } from '../syntax/values.js';
import { readStartXref, startAt } from '../xref/find-start.js';
import { findEntry, type XrefChain, type XrefSection } from '../xref/section.js';
import { HeaderCheck } from './check-headers.js';

/** Some readers look no further back for `startxref`. */
const END_WINDOW = 1024;
/** How far back the last object's header is looked for. */
const LAST_OBJECT_WINDOW = 64 * 1024;
/** A native search passes about this many bytes in one step. */
export const SEARCHED_PER_STEP = 256;
const KEYWORD = Buffer.from(' obj');

/**
 * Whether every reader can find the newest section. A reader that cannot will repair the file, but
 * would stop repairing it once a well-formed revision is appended.
 */
export function endsSoundly(body: Bytes, [newest]: XrefChain, budget: Budget): boolean {
  const { at, offset } = readStartXref(body, budget);
  return body.length - at <= END_WINDOW && leadsTo(body, offset, newest, budget);
}

/**
 * `doubtful` means correct except for an unlisted object header, which may belong to an attached
 * file.
 */
export type Listing = 'sound' | 'doubtful' | 'wrong';

/** Whether the sections are linked exactly, and list each object where it is. No object is parsed. */
export function judgeListing(body: Bytes, chain: XrefChain, budget: Budget): Listing {
  const isRegular = chain.every((section, index) => {
    const older = chain[index + 1];
    const { trailer, hidden } = section;
    return (
      !section.irregular &&
      (!older || leadsTo(body, trailer.get('Prev'), older, budget)) &&
      (!hidden || leadsTo(body, trailer.get('XRefStm'), hidden, budget))
    );
  });
  if (!isRegular) return 'wrong';
  const listing = orDamage(() => judgeEntries(body, chain, budget));
  return listing instanceof PdfRejected ? 'wrong' : listing;
}

function leadsTo(
  body: Bytes,
  link: PdfValue | undefined,
  { offset }: XrefSection,
  budget: Budget,
): boolean {
  return link === offset || (isCount(link) && startAt(body, link, budget)?.offset === offset);
}

function judgeEntries(body: Bytes, chain: XrefChain, budget: Budget): Listing {
  const listed = new Uint8Array(Math.max(1, ...chain.map(({ size }) => size)));
  const containers = new Set<number>();
  const headers = new HeaderCheck(body, budget);
  listed[0] = 1;
  for (const section of chain) {
    budget.spend('steps', section.count);
    const holds = section.every((number, entry) => {
      if (number === 0) return true;
      if (entry.kind === 'compressed' && !listed[number]) containers.add(entry.container);
      listed[number] = 1;
      // Readers fail on a bad entry even if a newer one replaces it.
      return entry.kind !== 'plain' || headers.add(number, entry);
    });
    if (!holds) return 'wrong';
  }
  if (!headers.finish()) return 'wrong';
  for (const number of containers) {
    if (findEntry(chain, number, budget)?.kind !== 'plain') return 'wrong';
  }
  return hasUnlistedObject(body, chain, listed, budget) ? 'doubtful' : 'sound';
}

/**
 * If the listed numbers have gaps, any object may be unlisted. Without gaps, the list can only end
 * too early, and then the last object is unlisted.
 */
function hasUnlistedObject(
  body: Bytes,
  chain: XrefChain,
  listed: Uint8Array,
  budget: Budget,
): boolean {
  const hasGaps = listed.includes(0);
  const bytes = hasGaps ? body : body.subarray(-LAST_OBJECT_WINDOW);
  if (hasGaps) budget.spend('steps', Math.ceil(body.length / SEARCHED_PER_STEP));
  // A cross-reference stream need not list itself.
  const sections = chain.flatMap(({ offset, hidden }) => [offset, hidden?.offset]);
  const starts = new Set(sections);
  for (let end = bytes.length; end > 0 && (end = bytes.lastIndexOf(KEYWORD, end - 1)) > 0;) {
    budget.spend('steps', 2);
    const offset = startOfNumber(bytes, startOfNumber(bytes, end) - 1);
    const number = startAt(bytes, offset, budget)?.object?.number;
    if (number === undefined || starts.has(offset + body.length - bytes.length)) continue;
    if (!listed[number]) return true;
    if (!hasGaps) break;
  }
  return false;
}

function startOfNumber(bytes: Bytes, end: number): number {
  let at = end;
  while (isDigit(byteAt(bytes, at - 1))) at--;
  return at;
}
