import { AppearanceInvalid, type Box } from '../appearance.js';
import { breakLines, widthOf } from './break-lines.js';
import { FontChooser } from './fonts/font-chooser.js';
import type { ReadFont, Typeface } from './fonts/typeface.js';
import { toParagraphs } from './paragraphs.js';
import { type Cluster, type Paragraph, shapeParagraph } from './shape-paragraph.js';

const MAX_SIZE = 14;
/** Text shrinks down to this size before any line is wrapped. */
const WRAP_SIZE = 10;
const SHRINK = 0.95;

export interface ShapedText {
  /** Empty if the text is blank. */
  paragraphs: Paragraph[];
  base: Typeface;
}

/** Lengths are in points. */
export interface TextLine {
  size: number;
  /** From left to right. */
  clusters: Cluster[];
  /** It belongs at the right of its box. */
  rightToLeft: boolean;
  width: number;
  height: number;
  /** From its top to its baseline. */
  ascent: number;
}

/** Throws `AppearanceInvalid`, which names any character that no font has. */
export function shapeText(text: string, read: ReadFont, preferred?: string[]): ShapedText {
  const fonts = new FontChooser(text, read, preferred);
  const paragraphs = toParagraphs(text, fonts).map((it) => shapeParagraph(it, fonts));
  return { paragraphs, base: fonts.base };
}

/** Wraps the text at a fixed size. The caller can spread the lines over pages. */
export function wrapText(
  { paragraphs, base }: ShapedText,
  { size, width, splitWords = true }: { size: number; width: number; splitWords?: boolean },
): TextLine[] {
  return paragraphs.flatMap((paragraph) =>
    breakLines(paragraph, width / size, splitWords).map((clusters) => {
      const { ascent, descent } = reachOf(clusters, base);
      return {
        size,
        // Most lines that `fitText` tries are never drawn.
        get clusters() {
          return paragraph.reorder(clusters);
        },
        rightToLeft: paragraph.rightToLeft,
        width: widthOf(clusters) * size,
        height: (ascent + descent) * size,
        ascent: ascent * size,
      };
    }),
  );
}

/** Wraps the text at the largest size that fits the box. */
export function fitText(
  text: ShapedText,
  box: Pick<Box, 'width' | 'height'>,
  minSize: number,
): TextLine[] {
  for (let size = MAX_SIZE; size >= minSize; size *= SHRINK) {
    const maxWidth = size > WRAP_SIZE ? Infinity : box.width;
    const lines = wrapText(text, { size, width: maxWidth, splitWords: false });
    if (heightOf(lines) <= box.height && lines.every(({ width }) => width <= box.width)) {
      return lines;
    }
  }
  throw new AppearanceInvalid(
    'text',
    `The appearance's text does not fit its rectangle, even at ${minSize} points.`,
  );
}

export function heightOf(lines: { height: number }[]): number {
  return lines.reduce((sum, { height }) => sum + height, 0);
}

/**
 * A line is as high as the base font's, or as its ink. Some fonts ask for twice that, to leave room
 * for stacks of marks that few lines have.
 */
function reachOf(clusters: Cluster[], base: Typeface): { ascent: number; descent: number } {
  let { ascent, descent } = base;
  for (const { font, glyphs } of clusters) {
    for (const { id, y } of glyphs) {
      const { top, bottom } = font.metricsOf(id);
      ascent = Math.max(ascent, top + y);
      descent = Math.max(descent, bottom - y);
    }
  }
  return { ascent, descent };
}
