import {
  type Group,
  groupsOf,
  inShortRuns,
  type Mask,
  nextOwner,
  ownersOf,
} from './pixel-groups.js';
import type { Picture } from './renderer.js';

/** The decimal point of 6-point type is then two pixels wide. */
export const PIXELS_PER_POINT = 3;

/** Of 255. Anything fainter is the paper's tint, or a watermark. */
const LEAST_CONTRAST = 48;
/** A scan's grain raises that to this many times its median, up to `MOST_CONTRAST`. */
const GRAIN_FACTOR = 5;
const MOST_CONTRAST = 96;
/** A straight line is no content. The slope allows for a scan that is askew. */
const LINE = { length: 18 * PIXELS_PER_POINT, thickness: 3 * PIXELS_PER_POINT, slope: 0.06 };
/** A line goes on past a speck or a stroke of up to this width. */
const WIDEST_CROSSING = 4 * PIXELS_PER_POINT;

export interface Outlines extends Mask {
  /** For each pixel, the contrast between its neighbours, of 255. */
  contrasts: Uint8Array;
}

/** The change of colour across a pixel in `a`, times that in `b`, weighted as the eye does. */
export function productOf(a: Picture, b: Picture, at: number, step: number): number {
  const p = a.pixels;
  const q = b.pixels;
  const from = 4 * (at - step);
  const to = 4 * (at + step);
  return (
    0.3 * (p[to]! - p[from]!) * (q[to]! - q[from]!) +
    0.59 * (p[to + 1]! - p[from + 1]!) * (q[to + 1]! - q[from + 1]!) +
    0.11 * (p[to + 2]! - p[from + 2]!) * (q[to + 2]! - q[from + 2]!)
  );
}

export function coloursOf({ width, height, pixels }: Picture): Int32Array {
  return new Int32Array(pixels.buffer, pixels.byteOffset, width * height);
}

/** The edges in a picture, other than of lines. Edges are the same on light and dark ground. */
export function outlinesOf(picture: Picture): Outlines {
  const { width, height } = picture;
  const contrasts = contrastsOf(picture);
  const edges = { width, height, bits: edgesOf(contrasts) };
  const lines = [...linesIn(edges, 'across'), ...linesIn(edges, 'down')];
  for (const { pixels } of lines) for (const at of pixels) edges.bits[at] = 0;
  return { ...edges, contrasts };
}

function contrastsOf(picture: Picture): Uint8Array {
  const { width, height } = picture;
  const colours = coloursOf(picture);
  const contrasts = new Uint8Array(width * height);
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
      if (colours[at - 1] === colours[at + 1] && colours[at - width] === colours[at + width])
        continue;
      const across = productOf(picture, picture, at, 1);
      contrasts[at] = Math.sqrt(Math.max(across, productOf(picture, picture, at, width)));
    }
  }
  return contrasts;
}

function edgesOf(contrasts: Uint8Array): Uint8Array {
  const counts = new Uint32Array(256);
  for (let at = 0; at < contrasts.length; at++) if (contrasts[at]) counts[contrasts[at]!]!++;
  let sharper = 0;
  const median = counts.findLastIndex((count) => (sharper += count) >= contrasts.length / 2);
  const least = Math.min(MOST_CONTRAST, Math.max(LEAST_CONTRAST, GRAIN_FACTOR * median));
  const bits = new Uint8Array(contrasts.length);
  for (let at = 0; at < bits.length; at++) if (contrasts[at]! >= least) bits[at] = 1;
  return bits;
}

function linesIn(edges: Mask, direction: 'across' | 'down'): Group[] {
  const [along, aside] = direction === 'across' ? [1, edges.width] : [edges.width, 1];
  const lengthOf = (it: Group): number => (direction === 'across' ? it.width : it.height);
  const driftOf = (it: Group): number => (direction === 'across' ? it.height : it.width);
  const pieces = groupsOf(inShortRuns(edges, aside, LINE.thickness)).filter(
    (it) => lengthOf(it) > driftOf(it) && driftOf(it) <= LINE.thickness + LINE.slope * lengthOf(it),
  );
  const lines = new Set(pieces.filter((it) => lengthOf(it) >= LINE.length));
  if (lines.size === 0) return [];

  const owners = ownersOf(edges, pieces);
  for (const line of lines) {
    for (const at of line.pixels) {
      for (const step of [along, -along]) {
        const next = pieces[nextOwner(owners, at, step, WIDEST_CROSSING) - 1];
        if (next) lines.add(next);
      }
    }
  }
  return [...lines];
}
