import bidiModule, { type Bidi } from 'bidi-js';
import type { Font } from 'fontkit';
import { INVISIBLE } from './paragraphs.js';

// Its types declare a default export, but the package is CommonJS and is the function itself.
const bidi = (bidiModule as unknown as () => Bidi)();

/** A line may break after spaces, and inside a word too long to be one, such as a hash. */
const WORD = /((?:[^ ]\p{M}*){1,48})( *)|( +)/gu;
/** Scripts that are shaped by rules of their own, so that a run must not mix them with others. */
const SCRIPT = /[\p{scx=Arabic}\p{M}\u200c\u200d]+|[^\p{scx=Arabic}]+/gu;

/** Lengths are in ems. */
export interface ShapedGlyph {
  id: number;
  /** The characters that it stands for. */
  text: string;
  advance: number;
  xOffset: number;
  yOffset: number;
}

/** Text of one direction, with its glyphs from left to right. */
export interface Run {
  /** Where it begins in the paragraph. */
  start: number;
  glyphs: ShapedGlyph[];
  width: number;
}

export interface Word {
  runs: Run[];
  /** What follows the word, unless it ends a line. */
  spaces: Run[];
}

export interface Paragraph {
  rightToLeft: boolean;
  words: Word[];
  /** Puts the runs of one line in their order from left to right. */
  reorder(line: Run[]): Run[];
}

export function shapeParagraph(text: string, font: Font): Paragraph {
  const embedding = bidi.getEmbeddingLevels(text);
  const { levels } = embedding;

  function shapeRange(start: number, end: number): Run[] {
    const runs: Run[] = [];
    for (let from = start, to = start; from < end; from = to) {
      while (to < end && (levels[to] === levels[from] || isLowSurrogate(text, to))) to++;
      const rightToLeft = (levels[from] ?? 0) % 2 === 1;
      const part = text.slice(from, to);
      if (!rightToLeft) runs.push(shape(part, from, false, font));
      else
        for (const it of part.matchAll(SCRIPT))
          runs.push(shape(it[0], from + it.index, true, font));
    }
    return runs;
  }

  return {
    rightToLeft: embedding.paragraphs[0]?.level === 1,
    words: [...text.matchAll(WORD)].map(({ 0: all, 1: word = '', index }) => ({
      runs: shapeRange(index, index + word.length),
      spaces: shapeRange(index + word.length, index + all.length),
    })),
    reorder(line) {
      const byStart = new Map(line.map((run) => [run.start, run]));
      return bidi
        .getReorderedIndices(text, embedding, line[0]?.start, line.at(-1)?.start)
        .flatMap((index) => byStart.get(index) ?? []);
    },
  };
}

function shape(text: string, start: number, rightToLeft: boolean, font: Font): Run {
  const shown = rightToLeft ? text.replace(/./gu, (char) => mirrored(char, font)) : text;
  // Ligatures such as "fi" are only ornament, and hinder search.
  const run = font.layout(shown, { liga: rightToLeft }, null, null, rightToLeft ? 'rtl' : 'ltr');
  const glyphs = run.glyphs.flatMap((glyph, index) => {
    const { xAdvance = 0, xOffset = 0, yOffset = 0 } = run.positions[index] ?? {};
    const characters = String.fromCodePoint(...glyph.codePoints);
    // fontkit turns most invisible characters into spaces of no width.
    if (INVISIBLE.test(characters) || (characters === ' ' && xAdvance === 0)) return [];
    return {
      id: glyph.id,
      text: characters,
      advance: xAdvance / font.unitsPerEm,
      xOffset: xOffset / font.unitsPerEm,
      yOffset: yOffset / font.unitsPerEm,
    };
  });
  return { start, glyphs, width: glyphs.reduce((sum, { advance }) => sum + advance, 0) };
}

function mirrored(char: string, font: Font): string {
  const mirror = bidi.getMirroredCharacter(char);
  return mirror && font.hasGlyphForCodePoint(mirror.charCodeAt(0)) ? mirror : char;
}

function isLowSurrogate(text: string, index: number): boolean {
  return (text.charCodeAt(index) & 0xfc00) === 0xdc00;
}
