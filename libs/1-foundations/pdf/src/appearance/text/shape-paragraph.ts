import bidiModule, { type Bidi } from 'bidi-js';
import * as harfbuzz from 'harfbuzzjs';
import type { FontChooser } from './fonts/font-chooser.js';
import type { Typeface } from './fonts/typeface.js';

// Its types declare a default export, but the package is CommonJS and is the function itself.
const bidi = (bidiModule as unknown as () => Bidi)();

/** A character with its marks and joiners, which one font must draw. */
const LETTER = /.[\p{M}\u200c\u200d]*/gsu;
/** All invisible characters but the joiners, which are part of a word's spelling. */
const LAYOUT_CONTROLS = /(?![\u200c\u200d])\p{Default_Ignorable_Code_Point}/gu;
/** Nothing before Hebrew runs from right to left, and the search for it is slow. */
const MAY_TURN = /[\u0590-\uffff]/;
/** Ligatures such as "fi" are only ornament, and hinder search. */
const NO_LIGATURES = [new harfbuzz.Feature('liga', 0)];

const buffer = new harfbuzz.Buffer();

/** Lengths are in ems. */
export interface ShapedGlyph {
  id: number;
  /** From the left end of its cluster, on the baseline. */
  x: number;
  y: number;
}

/** The fewest characters that have glyphs of their own: a letter, or a syllable such as "क्षि". */
export interface Cluster {
  /** Where it begins in the paragraph. */
  start: number;
  text: string;
  font: Typeface;
  glyphs: ShapedGlyph[];
  width: number;
}

export interface Paragraph {
  text: string;
  rightToLeft: boolean;
  /** In the order of reading. */
  clusters: Cluster[];
  /** Puts the clusters of one line in their order from left to right. */
  reorder(line: Cluster[]): Cluster[];
}

/** Text of one font and one direction. */
interface Run {
  start: number;
  text: string;
  font: Typeface;
  /** Odd from right to left. */
  level: number;
}

export function shapeParagraph(text: string, fonts: FontChooser): Paragraph {
  const embedding = MAY_TURN.test(text)
    ? bidi.getEmbeddingLevels(text)
    : { levels: new Uint8Array(text.length), paragraphs: [] };
  const runs = toRuns(text, embedding.levels, fonts);
  return {
    text,
    rightToLeft: embedding.paragraphs[0]?.level === 1,
    clusters: runs.flatMap((run) => shape(run, run.font === fonts.base ? NO_LIGATURES : [])),
    reorder(line) {
      if (runs.every(({ level }) => level === 0)) return line;
      const byStart = new Map(line.map((cluster) => [cluster.start, cluster]));
      return bidi
        .getReorderedIndices(text, embedding, line[0]?.start, line.at(-1)?.start)
        .flatMap((index) => byStart.get(index) ?? []);
    },
  };
}

function toRuns(text: string, levels: Uint8Array, fonts: FontChooser): Run[] {
  const runs: Run[] = [];
  let start = 0;
  function add(letter: string): void {
    const last = runs.at(-1);
    const font = fonts.fontFor(letter, last?.font);
    // No font has this letter together with its marks, but each character is in some font.
    if (!font) return [...letter].forEach(add);
    const level = levels[start]!;
    if (last?.font === font && last.level === level) last.text += letter;
    else runs.push({ start, text: letter, font, level });
    start += letter.length;
  }
  text.match(LETTER)?.forEach(add);
  return runs;
}

function shape({ start, text, font, level }: Run, features: harfbuzz.Feature[]): Cluster[] {
  const rightToLeft = level % 2 === 1;
  buffer.reset();
  buffer.addText(text);
  buffer.setFlags(harfbuzz.BufferFlag.REMOVE_DEFAULT_IGNORABLES);
  buffer.setDirection(rightToLeft ? harfbuzz.Direction.RTL : harfbuzz.Direction.LTR);
  buffer.guessSegmentProperties();
  harfbuzz.shape(font.font, buffer, features);

  const positions = buffer.getGlyphPositions();
  const clusters: Cluster[] = [];
  buffer.getGlyphInfos().forEach(({ codepoint: id, cluster: offset }, index) => {
    // HarfBuzz keeps the invisible Hangul fillers, even where the font has no glyph for them.
    if (id === 0) return;
    if (clusters.at(-1)?.start !== start + offset) {
      clusters.push({ start: start + offset, text: '', font, glyphs: [], width: 0 });
    }
    const cluster = clusters.at(-1)!;
    const { xAdvance, xOffset, yOffset } = positions[index]!;
    const x = cluster.width + xOffset / font.unitsPerEm;
    cluster.glyphs.push({ id, x, y: yOffset / font.unitsPerEm });
    cluster.width += xAdvance / font.unitsPerEm;
  });
  if (rightToLeft) clusters.reverse();

  clusters.forEach((cluster, index) => {
    const end = (clusters[index + 1]?.start ?? Infinity) - start;
    cluster.text = copiedText(text.slice(cluster.start - start, end), rightToLeft);
  });
  return clusters;
}

/** Readers take a line from left to right, and turn right-to-left words around, but no brackets. */
function copiedText(characters: string, rightToLeft: boolean): string {
  const text = characters.length === 1 ? characters : characters.replace(LAYOUT_CONTROLS, '');
  return rightToLeft ? (bidi.getMirroredCharacter(text) ?? [...text].reverse().join('')) : text;
}
