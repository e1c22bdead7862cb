import { dashesIn } from './dashed-lines.js';
import { noiseIn } from './noise.js';
import {
  type Group,
  groupsOf,
  inShortRuns,
  type Mask,
  nextOwner,
  ownersOf,
} from './pixel-groups.js';
import { type Picture, PIXELS_PER_POINT } from './renderer.js';

/**
 * The least contrast of an edge, out of 255. Pale ink is traced separately, down to 2% grey, since
 * so low a threshold would blur the outlines of strong ink into each other.
 */
const LEAST_CONTRAST = { strong: 48, pale: 5 };
/** A scan's grain raises the threshold to this many times the median, up to `MOST_CONTRAST`. */
const GRAIN_FACTOR = 5;
const MOST_CONTRAST = 96;
/** In pixels. Faint edges this close to an edge of `MOST_CONTRAST` are only its blur. */
const BLUR = 3;
/** A straight line is no content. The slope allows for a scan that is askew. */
const LINE = { length: 18 * PIXELS_PER_POINT, thickness: 3 * PIXELS_PER_POINT, slope: 0.06 };
/** A line goes on past a speck or a stroke of up to this width. */
const WIDEST_CROSSING = 4 * PIXELS_PER_POINT;

export type Ink = keyof typeof LEAST_CONTRAST;

export interface Outlines extends Mask {
  /** For each pixel, the contrast between its neighbours, of 255. */
  contrasts: Uint8Array;
}

/** The dot product of the colour gradients at a pixel in `a` and in `b`, weighted by luminance. */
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

/**
 * The edges in a picture, except those of lines. Edges are the same on light and dark backgrounds.
 */
export function outlinesOf(picture: Picture, ink: Ink): Outlines {
  const { width, height } = picture;
  const contrasts = contrastsOf(picture);
  const edges = { width, height, bits: edgesOf(contrasts, ink) };
  const erase = (groups: Group[]): void => {
    for (const { pixels } of groups) for (const at of pixels) edges.bits[at] = 0;
  };
  if (ink === 'pale') eraseBlur(edges, contrasts);
  if (!edges.bits.includes(1)) return { ...edges, contrasts };
  erase([...dashesIn(edges), ...linesIn(edges, 'across'), ...linesIn(edges, 'down')]);
  if (ink === 'pale') erase(noiseIn(edges, contrasts));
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

function edgesOf(contrasts: Uint8Array, ink: Ink): Uint8Array {
  const counts = new Uint32Array(256);
  for (let at = 0; at < contrasts.length; at++) if (contrasts[at]) counts[contrasts[at]!]!++;
  let sharper = 0;
  const median = counts.findLastIndex((count) => (sharper += count) >= contrasts.length / 2);
  const least = Math.min(MOST_CONTRAST, Math.max(LEAST_CONTRAST[ink], GRAIN_FACTOR * median));
  const bits = new Uint8Array(contrasts.length);
  for (let at = 0; at < bits.length; at++) if (contrasts[at]! >= least) bits[at] = 1;
  return bits;
}

function eraseBlur({ width, bits }: Mask, contrasts: Uint8Array): void {
  for (let at = 0; at < contrasts.length; at++) {
    if (contrasts[at]! < MOST_CONTRAST) continue;
    for (let row = at - BLUR * width; row <= at + BLUR * width; row += width) {
      for (let near = row - BLUR; near <= row + BLUR; near++) bits[near] = 0;
    }
  }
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
