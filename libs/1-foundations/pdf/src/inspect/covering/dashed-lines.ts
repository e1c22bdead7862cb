import { around, contains, cornersOf, grown, overlap } from './areas.js';
import { type Group, groupsOf, type Mask, nextOwner, ownersOf } from './pixel-groups.js';
import { type Area, PIXELS_PER_POINT } from './renderer.js';

/** Sizes are those of outlines, which are about two pixels larger than the ink. */
const DASH = { length: 30 * PIXELS_PER_POINT, thickness: 4 * PIXELS_PER_POINT };
const WIDEST_GAP = 12 * PIXELS_PER_POINT;
/** Rasterizing makes equal dashes and gaps differ by up to this many pixels. */
const TOLERANCE = 2;
/** The fewest dashes that make a side of a frame, and a line that stands alone. */
const LEAST_DASHES = { side: 2, alone: 5 };
/** The least that a column of readable text has: line spacing, letter height, and gap per height. */
const TEXT = { period: 5 * PIXELS_PER_POINT, height: 4.5 * PIXELS_PER_POINT, gap: 0.2 };
/** More pairs of runs than this come from a halftone or from noise, and not from frames. */
const MAX_PAIRS = 1_000_000;

/** A position and a size along a line, and the same across it. */
interface Dash {
  group: Group;
  start: number;
  length: number;
  side: number;
  thickness: number;
}

/** Equal dashes or dots at equal distances. */
interface Run {
  dashes: Dash[];
  period: number;
  bounds: Area;
}

/**
 * The dashes and dots of frames and vertical lines. A column of "I" or of decimal points can look
 * exactly like such a line, so a run that could be text must meet a like run at a corner.
 * Horizontal lines that stand alone are left to `Content`, which never takes them for letters.
 */
export function dashesIn(edges: Mask): Group[] {
  const groups = groupsOf(edges);
  const owners = ownersOf(edges, groups);
  const across = runsOf(groups, owners, edges.width, true);
  const down = runsOf(groups, owners, edges.width, false);
  const found = down.filter(cannotBeText).flatMap(({ dashes }) => dashes.map((it) => it.group));

  if (across.length * down.length > MAX_PAIRS) return found;
  const sides = new Map<Run, Area>();
  for (const row of across) {
    for (const column of down) {
      const corner = cornerOf(row, column);
      if (!corner) continue;
      for (const run of [row, column]) {
        sides.set(run, around([sides.get(run) ?? run.bounds, corner].flatMap(cornersOf)));
      }
    }
  }
  if (sides.size === 0) return found;
  // A dash that turns a corner is part of no run, but lies wholly within the two sides.
  const inFrame = new Uint8Array(edges.bits.length);
  const picture = { x: 0, y: 0, width: edges.width, height: edges.height };
  for (const side of sides.values()) {
    const { x, y, width, height } = overlap(grown(side, 1), picture)!;
    for (let row = y; row < y + height; row++) {
      inFrame.fill(1, row * edges.width + x, row * edges.width + x + width);
    }
  }
  return [...found, ...groups.filter(({ pixels }) => pixels.every((at) => inFrame[at]))];
}

function runsOf(groups: Group[], owners: Int32Array, width: number, isAcross: boolean): Run[] {
  const [along, aside] = isAcross ? [1, width] : [width, 1];
  const dashes = groups.map((group) => asDash(group, isAcross));
  const following = ({ start, length, side, thickness }: Dash): Dash | undefined => {
    const end = (start + length - 1) * along + (side + (thickness >> 1)) * aside;
    const next = dashes[nextOwner(owners, end, along, WIDEST_GAP) - 1];
    const isAlike = next && isClose(next.length, length) && isClose(next.thickness, thickness);
    return isAlike && next.start > start && Math.abs(next.side - side) <= 1 ? next : undefined;
  };

  const runs: Run[] = [];
  const taken = new Set<Dash>();
  for (const first of dashes.filter((it) => it !== undefined).sort((a, b) => a.start - b.start)) {
    if (taken.has(first)) continue;
    const run = [first];
    let period = 0;
    for (let next = following(first); next && !taken.has(next); next = following(next)) {
      if (period && !isClose(next.start - run.at(-1)!.start, period)) break;
      period = (next.start - first.start) / run.length;
      run.push(next);
      taken.add(next);
    }
    if (run.length < LEAST_DASHES.side) continue;
    const corners = run.flatMap(({ group }) =>
      cornersOf({ ...group, x: group.left, y: group.top }),
    );
    runs.push({ dashes: run, period, bounds: around(corners) });
  }
  return runs;
}

/** A dash lies along its line, so stacked minus signs are no dashes. */
function asDash(group: Group, isAcross: boolean): Dash | undefined {
  const { left, top, width, height } = group;
  const dash = isAcross
    ? { group, start: left, length: width, side: top, thickness: height }
    : { group, start: top, length: height, side: left, thickness: width };
  const { length, thickness } = dash;
  const fits = length <= DASH.length && thickness <= Math.min(DASH.thickness, length + 1);
  return fits ? dash : undefined;
}

function cannotBeText({ dashes, period }: Run): boolean {
  if (dashes.length < LEAST_DASHES.alone) return false;
  const { length, thickness } = dashes[0]!;
  const isShortDash = length < TEXT.height && length > thickness + TOLERANCE;
  return period < TEXT.period || isShortDash || period - length + TOLERANCE < TEXT.gap * length;
}

/** Where two runs of one pattern meet. Up to two dashes before a corner can be irregular. */
function cornerOf(row: Run, column: Run): Area | undefined {
  const isLong = Math.max(row.dashes.length, column.dashes.length) >= LEAST_DASHES.alone;
  if (!isLong || !isClose(row.period, column.period)) return undefined;
  if (!isClose(row.dashes[0]!.length, column.dashes[0]!.length)) return undefined;
  const corner = { ...column.bounds, y: row.bounds.y, height: row.bounds.height };
  const reach = 2 * row.period + DASH.thickness;
  const isMet = [row, column].every(({ bounds }) => contains(grown(bounds, reach), corner));
  return isMet ? corner : undefined;
}

function isClose(a: number, b: number): boolean {
  return Math.abs(a - b) <= TOLERANCE;
}
