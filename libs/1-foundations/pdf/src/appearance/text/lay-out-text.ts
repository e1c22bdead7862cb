import type { Font } from 'fontkit';
import { AppearanceInvalid, type Box } from '../appearance.js';
import type { Paragraph, Run, ShapedGlyph } from './shape-paragraph.js';

const MAX_SIZE = 14;
/** Text shrinks down to this size before any line is wrapped. */
const WRAP_SIZE = 10;
const SHRINK = 0.95;

interface Line {
  paragraph: Paragraph;
  runs: Run[];
  /** In ems. */
  width: number;
}

export interface LaidOutText {
  size: number;
  glyphs: { glyph: ShapedGlyph; x: number; y: number }[];
}

/** Wraps the text at the largest size that fits the box, and centres it from top to bottom. */
export function layOutText(
  paragraphs: Paragraph[],
  font: Font,
  box: Box,
  minSize: number,
): LaidOutText {
  const lineHeight = (font.ascent - font.descent) / font.unitsPerEm;
  for (let size = MAX_SIZE; size >= minSize; size *= SHRINK) {
    const maxWidth = size > WRAP_SIZE ? Infinity : box.width / size;
    const lines = paragraphs.flatMap((paragraph) => wrap(paragraph, maxWidth));
    const height = lines.length * lineHeight * size;
    if (height > box.height || lines.some(({ width }) => width * size > box.width)) continue;

    const firstBaseline =
      box.y + (box.height + height) / 2 - (font.ascent / font.unitsPerEm) * size;
    const glyphs = lines.flatMap(({ paragraph, runs, width }, index) => {
      const baseline = firstBaseline - index * lineHeight * size;
      let pen = paragraph.rightToLeft ? box.x + box.width - width * size : box.x;
      return paragraph
        .reorder(runs)
        .flatMap((run) => run.glyphs)
        .map((glyph) => {
          const x = pen + glyph.xOffset * size;
          pen += glyph.advance * size;
          return { glyph, x, y: baseline + glyph.yOffset * size };
        });
    });
    return { size, glyphs };
  }
  throw new AppearanceInvalid(
    'text',
    `The appearance's text does not fit its rectangle, even at ${minSize} points.`,
  );
}

function wrap(paragraph: Paragraph, maxWidth: number): Line[] {
  let line: Line = { paragraph, runs: [], width: 0 };
  const lines = [line];
  let gap: Run[] = [];
  for (const { runs, spaces } of paragraph.words) {
    if (line.runs.length > 0 && line.width + widthOf(gap) + widthOf(runs) > maxWidth) {
      lines.push((line = { paragraph, runs: [], width: 0 }));
      gap = [];
    }
    line.runs.push(...gap, ...runs);
    line.width += widthOf(gap) + widthOf(runs);
    gap = spaces;
  }
  return lines;
}

function widthOf(runs: Run[]): number {
  return runs.reduce((sum, { width }) => sum + width, 0);
}
