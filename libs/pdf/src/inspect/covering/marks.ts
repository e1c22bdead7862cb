import { type Group, groupsOf, inShortRuns, type Mask } from './pixel-groups.js';
import type { Picture } from './renderer.js';

/** The decimal point of 6-point type is then two pixels wide. */
export const PIXELS_PER_POINT = 3;

/** Of 255. Anything fainter is the paper's tint, or a watermark. */
const LEAST_CONTRAST = 48;
/** A scan's grain raises that to this many times its median, up to `MOST_CONTRAST`. */
const GRAIN_FACTOR = 5;
const MOST_CONTRAST = 128;
/** A straight line is no content. The slope allows for a scan that is askew. */
const LINE = { length: 18 * PIXELS_PER_POINT, thickness: 3 * PIXELS_PER_POINT, slope: 0.06 };
/** What is lower is a dot, a dash or a speck, and is content only beside a letter. */
const LETTER_HEIGHT = 3 * PIXELS_PER_POINT;
const LONGEST_DASH = 12 * PIXELS_PER_POINT;
/** Between the dots or dashes of a line. */
const WIDEST_GAP = 6 * PIXELS_PER_POINT;
/** How far beside a letter a mark is read with it, in its heights: a little more than a space. */
const REACH = 0.6;
const LONGEST_REACH = 18 * PIXELS_PER_POINT;

/** A letter, a word, or any other drawing, as its outline. */
export interface Mark extends Group {
  /** Across its sharpest edge, of 255. */
  contrast: number;
}

export interface Outlines extends Mask {
  /** For each pixel, the contrast between its neighbours, of 255. */
  contrasts: Uint8Array;
}

export interface Content {
  marks: Mark[];
  /** The letter that a mark at this pixel would be read with. */
  letterBeside(at: number): Mark | undefined;
}

/** Two differences of colour multiplied, each channel weighted as the eye does. */
export function productOf(a: Picture, b: Picture, at: number, step: number): number {
  const [p, q, from, to] = [a.pixels, b.pixels, 4 * (at - step), 4 * (at + step)];
  return (
    0.3 * (p[to]! - p[from]!) * (q[to]! - q[from]!) +
    0.59 * (p[to + 1]! - p[from + 1]!) * (q[to + 1]! - q[from + 1]!) +
    0.11 * (p[to + 2]! - p[from + 2]!) * (q[to + 2]! - q[from + 2]!)
  );
}

/** The edges in a picture, other than of lines. Edges are the same on light and dark ground. */
export function outlinesOf(picture: Picture): Outlines {
  const { width, height } = picture;
  const contrasts = new Uint8Array(width * height);
  const counts = new Uint32Array(256);
  for (let y = 1; y < height - 1; y++) {
    for (let at = y * width + 1, end = at + width - 2; at < end; at++) {
      const across = productOf(picture, picture, at, 1);
      const down = productOf(picture, picture, at, width);
      contrasts[at] = Math.sqrt(Math.max(across, down));
      counts[contrasts[at]!]!++;
    }
  }
  let fainter = 0;
  const median = counts.findIndex((count) => (fainter += count) >= contrasts.length / 2);
  const least = Math.min(MOST_CONTRAST, Math.max(LEAST_CONTRAST, GRAIN_FACTOR * median));
  const bits = new Uint8Array(contrasts.length);
  for (let at = 0; at < bits.length; at++) if (contrasts[at]! >= least) bits[at] = 1;

  const edges = { width, height, bits };
  const isLine = (length: number, drift: number): boolean =>
    length >= LINE.length && drift <= LINE.thickness + LINE.slope * length;
  const lines = [
    ...groupsOf(inShortRuns(edges, width, LINE.thickness)).filter((it) =>
      isLine(it.width, it.height),
    ),
    ...groupsOf(inShortRuns(edges, 1, LINE.thickness)).filter((it) => isLine(it.height, it.width)),
  ];
  for (const { pixels } of lines) for (const at of pixels) bits[at] = 0;
  return { ...edges, contrasts };
}

/** Whether the writing runs up or down: letters stand closer to each other than lines do. */
export function isSideways(outlines: Outlines): boolean {
  const letters = groupsOf(outlines).filter((it) => Math.max(it.width, it.height) > LETTER_HEIGHT);
  const owners = ownersOf(outlines, letters);
  const neighbours = (step: number): number => {
    let count = 0;
    for (const { pixels } of letters) {
      for (const at of pixels) {
        const next = nextOwned(owners, at, step, LETTER_HEIGHT);
        if (next !== undefined && owners[next] !== owners[at]) count++;
      }
    }
    return count;
  };
  return neighbours(outlines.width) > neighbours(1);
}

/** What a reader would read, where the writing runs across. */
export function contentOf(outlines: Outlines): Content {
  const { width, contrasts } = outlines;
  const all = groupsOf(outlines).map((group) => ({
    ...group,
    contrast: group.pixels.reduce((most, at) => Math.max(most, contrasts[at]!), 0),
  }));
  const letters = all.filter(({ height }) => height > LETTER_HEIGHT);
  const beside = new Int32Array(contrasts.length);
  letters.forEach(({ pixels, height }, index) => {
    const reach = Math.round(Math.min(LONGEST_REACH, REACH * height));
    for (const at of pixels) {
      const x = at % width;
      beside.fill(index + 1, at - Math.min(reach, x), at + Math.min(reach + 1, width - x));
    }
  });
  const letterBeside = (at: number): Mark | undefined =>
    beside[at] ? letters[beside[at] - 1] : undefined;

  const owners = ownersOf(outlines, all);
  const isPunctuation = (mark: Mark): boolean => {
    if (mark.height > LETTER_HEIGHT || mark.width > LONGEST_DASH) return false;
    const letter = letterBeside(mark.pixels.find((at) => beside[at] !== 0) ?? 0);
    // An outline is two pixels larger than its mark, and a full stop is an eighth of a digit high.
    if (!letter || Math.max(mark.width, mark.height) < 3 + 0.04 * letter.height) return false;
    return dotsAfter(mark, -1) + dotsAfter(mark, 1) < 2;
  };
  /** How many like it follow in a row, up to the two that make it part of a dotted line. */
  const dotsAfter = (mark: Mark, step: number, most = 2): number => {
    const y = mark.top + (mark.height >> 1);
    const from = y * width + mark.left + (step > 0 ? mark.width - 1 : 0);
    const next = all[(owners[nextOwned(owners, from, step, WIDEST_GAP) ?? 0] ?? 0) - 1];
    if (most === 0 || !next || next.height > LETTER_HEIGHT) return 0;
    return 1 + dotsAfter(next, step, most - 1);
  };
  return { marks: [...letters, ...all.filter(isPunctuation)], letterBeside };
}

/** For each pixel, its group counted from 1, or 0. */
function ownersOf({ bits }: Mask, groups: Group[]): Int32Array {
  const owners = new Int32Array(bits.length);
  groups.forEach(({ pixels }, index) => pixels.forEach((at) => (owners[at] = index + 1)));
  return owners;
}

function nextOwned(
  owners: Int32Array,
  from: number,
  step: number,
  farthest: number,
): number | undefined {
  for (let distance = 1; distance <= farthest; distance++) {
    if (owners[from + distance * step]) return from + distance * step;
  }
  return undefined;
}
