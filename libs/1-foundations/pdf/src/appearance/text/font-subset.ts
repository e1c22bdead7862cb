import { createHash } from 'node:crypto';
import type { Font } from 'fontkit';
import { textString } from '../../syntax/text.js';
import { dictOf, PdfName, type PdfDecimal, type PdfRef } from '../../syntax/values.js';
import type { IncrementalUpdate } from '../../update/incremental-update.js';
import { decimal, flateStream } from '../graphics-syntax.js';
import type { Paragraph, ShapedGlyph } from './shape-paragraph.js';
import { hexCode, toUnicodeMap } from './to-unicode.js';

const SYMBOLIC = 4;
/** Required, but used only to imitate a font that is not embedded. */
const STEM_WIDTH = 80;

/**
 * The glyphs of some text, as a composite font. A glyph that stands for different characters gets
 * a code for each, so that copied text is what was written. Codes count from 1: 0 is `.notdef`.
 */
export class FontSubset {
  private readonly glyphs: ShapedGlyph[] = [];
  private readonly codes = new Map<string, number>();

  constructor(
    private readonly font: Font,
    paragraphs: Paragraph[],
  ) {
    const runs = paragraphs.flatMap(({ words }) =>
      words.flatMap((it) => [...it.runs, ...it.spaces]),
    );
    for (const glyph of runs.flatMap((run) => run.glyphs)) {
      if (!this.codes.has(keyOf(glyph))) this.codes.set(keyOf(glyph), this.glyphs.push(glyph));
    }
  }

  /** Returns the PDF string that draws the glyph. */
  codeOf(glyph: ShapedGlyph): string {
    return hexCode(this.codes.get(keyOf(glyph)) ?? 0);
  }

  embed(update: IncrementalUpdate): PdfRef {
    const { font } = this;
    const ids = [0, ...this.glyphs.map(({ id }) => id)];
    const subset = font.createSubset();
    const subsetIds = Buffer.alloc(2 * ids.length);
    ids.forEach((id, code) => subsetIds.writeUInt16BE(subset.includeGlyph(id), 2 * code));
    const program = subset.encode();
    const name = new PdfName(`${subsetTag(program)}+${font.postscriptName}`);
    const scaled = (units: number): PdfDecimal => decimal((units * 1000) / font.unitsPerEm);

    const descriptor = dictOf({
      Type: new PdfName('FontDescriptor'),
      FontName: name,
      Flags: SYMBOLIC,
      FontBBox: [font.bbox.minX, font.bbox.minY, font.bbox.maxX, font.bbox.maxY].map(scaled),
      ItalicAngle: decimal(font.italicAngle),
      Ascent: scaled(font.ascent),
      Descent: scaled(font.descent),
      CapHeight: scaled(font.capHeight || font.ascent),
      StemV: STEM_WIDTH,
      FontFile2: update.add(flateStream(program, { Length1: program.length })),
      // PDF/A-1 requires this entry for a font subset.
      CIDSet: update.add(flateStream(firstBits(ids.length))),
    });
    const descendant = dictOf({
      Type: new PdfName('Font'),
      Subtype: new PdfName('CIDFontType2'),
      BaseFont: name,
      CIDSystemInfo: dictOf({
        Registry: textString('Adobe'),
        Ordering: textString('Identity'),
        Supplement: 0,
      }),
      FontDescriptor: update.add(descriptor),
      W: [0, ids.map((id) => scaled(font.getGlyph(id).advanceWidth))],
      CIDToGIDMap: update.add(flateStream(subsetIds)),
    });
    return update.add(
      dictOf({
        Type: new PdfName('Font'),
        Subtype: new PdfName('Type0'),
        BaseFont: name,
        Encoding: new PdfName('Identity-H'),
        DescendantFonts: [update.add(descendant)],
        ToUnicode: update.add(flateStream(toUnicodeMap(this.glyphs.map(({ text }) => text)))),
      }),
    );
  }
}

function keyOf({ id, text }: ShapedGlyph): string {
  return `${id} ${text}`;
}

/** Six capitals, which tell different subsets in one file apart. */
function subsetTag(program: Uint8Array): string {
  const hash = createHash('sha256').update(program).digest();
  return String.fromCharCode(...hash.subarray(0, 6).map((byte) => 65 + (byte % 26)));
}

function firstBits(count: number): Buffer {
  const bits = Buffer.alloc(Math.ceil(count / 8), 0xff);
  bits[bits.length - 1] = 0xff << (8 * bits.length - count);
  return bits;
}
