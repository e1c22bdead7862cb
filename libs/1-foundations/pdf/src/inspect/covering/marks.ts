import type { Outlines } from './outlines.js';
import { type Group, groupsOf, nextOwner, ownersOf } from './pixel-groups.js';
import { PIXELS_PER_POINT } from './renderer.js';

/** A lower mark is a dot, a dash or a speck, and counts as content only beside a letter. */
const LETTER_HEIGHT = 3 * PIXELS_PER_POINT;
const LONGEST_DASH = 12 * PIXELS_PER_POINT;
/** The widest gap between the dots or dashes of a line. */
const WIDEST_GAP = 6 * PIXELS_PER_POINT;
/**
 * How close to a letter a mark must be to be read with it, as a fraction of the letter's height. It
 * is a little more than a space.
 */
const REACH = 0.6;
const LONGEST_REACH = 18 * PIXELS_PER_POINT;
/**
 * With `count` specks or more, some will touch and look like letters. A letter must then be
 * `factor` times the size of a speck, but `mostPixels` (the size of a 9-point "1") is always
 * enough.
 */
const SPECKS = { count: 8, factor: 8, mostPixels: 90 };

/** A letter, a word, or any other drawing, as its outline. */
export interface Mark extends Group {
  /** The contrast across its sharpest edge, out of 255. */
  contrast: number;
}

/** Whether the writing runs up or down: letters stand closer to each other than lines do. */
export function isSideways(outlines: Outlines): boolean {
  const letters = groupsOf(outlines).filter((it) => Math.max(it.width, it.height) > LETTER_HEIGHT);
  const owners = ownersOf(outlines, letters);
  const neighbours = (step: number): number => {
    let count = 0;
    for (const { pixels, width, height } of letters) {
      // Letters stand side by side. Thin strokes that stand end to end are a column, as of "I".
      const [along, aside] = step === 1 ? [width, height] : [height, width];
      if (aside <= LETTER_HEIGHT && along > 1.5 * aside) continue;
      for (const at of pixels) {
        const next = nextOwner(owners, at, step, LETTER_HEIGHT);
        if (next && next !== owners[at]) count++;
      }
    }
    return count;
  };
  return neighbours(outlines.width) > neighbours(1);
}

/** The marks that a person would read, in a picture whose text is horizontal. */
export class Content {
  readonly marks: Mark[];
  private readonly all: Mark[];
  private readonly owners: Int32Array;
  private readonly width: number;
  private letters: Mark[] = [];
  /** For each pixel, the letter within reach, counted from 1. */
  private readonly beside: Int32Array;

  constructor(outlines: Outlines) {
    const { contrasts } = outlines;
    this.width = outlines.width;
    this.all = groupsOf(outlines).map((group) => ({
      ...group,
      contrast: group.pixels.reduce((most, at) => Math.max(most, contrasts[at]!), 0),
    }));
    this.owners = ownersOf(outlines, this.all);
    this.beside = new Int32Array(contrasts.length);

    this.setLetters(this.all.filter(({ height }) => height > LETTER_HEIGHT));
    const specks = this.all
      .filter(
        (it) => it.height <= LETTER_HEIGHT && !this.letterNear(it) && !this.isInDottedLine(it),
      )
      .map(({ pixels }) => pixels.length)
      .sort((a, b) => a - b);
    if (specks.length >= SPECKS.count) {
      const least = Math.min(SPECKS.mostPixels, SPECKS.factor * specks[specks.length >> 1]!);
      this.setLetters(this.letters.filter(({ pixels }) => pixels.length >= least));
    }
    const letters = new Set(this.letters);
    this.marks = this.all.filter((it) => letters.has(it) || this.isPunctuation(it));
  }

  /** The letter that a mark at this pixel would be read with. */
  letterBeside(at: number): Mark | undefined {
    return this.beside[at] ? this.letters[this.beside[at] - 1] : undefined;
  }

  private setLetters(letters: Mark[]): void {
    const { width, beside } = this;
    this.letters = letters;
    beside.fill(0);
    letters.forEach(({ pixels, height }, index) => {
      const reach = Math.round(Math.min(LONGEST_REACH, REACH * height));
      for (const at of pixels) {
        const x = at % width;
        beside.fill(index + 1, at - Math.min(reach, x), at + Math.min(reach + 1, width - x));
      }
    });
  }

  private letterNear({ pixels }: Mark): Mark | undefined {
    return this.letterBeside(pixels.find((at) => this.beside[at] !== 0) ?? 0);
  }

  private isPunctuation(mark: Mark): boolean {
    const letter = this.letterNear(mark);
    if (!letter || mark.width > LONGEST_DASH) return false;
    // An outline is two pixels larger than its mark, and a full stop grows with its type.
    const isLargeEnough = Math.max(mark.width, mark.height) >= 3 + 0.04 * letter.height;
    return isLargeEnough && !this.isInDottedLine(mark);
  }

  private isInDottedLine(mark: Mark): boolean {
    const [left, right] = [this.nextDot(mark, -1), this.nextDot(mark, 1)];
    return Boolean(
      (left && (right ?? this.nextDot(left, -1))) ?? (right && this.nextDot(right, 1)),
    );
  }

  /** The next similar mark on the same line, with nothing in between. */
  private nextDot({ left, top, width, height }: Mark, step: 1 | -1): Mark | undefined {
    const from = (top + (height >> 1)) * this.width + left + (step > 0 ? width - 1 : 0);
    const next = this.all[nextOwner(this.owners, from, step, WIDEST_GAP) - 1];
    if (!next || next.height > LETTER_HEIGHT) return undefined;
    return Math.abs(next.top - top) <= 1 && Math.abs(next.height - height) <= 1 ? next : undefined;
  }
}
