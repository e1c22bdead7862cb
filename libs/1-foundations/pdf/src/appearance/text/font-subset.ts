import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { textString } from '../../syntax/text.js';
import {
  dictOf,
  type PdfDecimal,
  PdfName,
  type PdfRef,
  type PdfStream,
} from '../../syntax/values.js';
import type { IncrementalUpdate } from '../../update/incremental-update.js';
import { decimal, flateStream } from '../graphics-syntax.js';
import { subsetProgram } from './fonts/subset-program.js';
import type { ReadFont, Typeface } from './fonts/typeface.js';
import { toUnicodeMap } from './to-unicode.js';

const SYMBOLIC = 4;
/** Required, but used only to imitate a font that is not embedded. */
const STEM_WIDTH = 80;

/** A glyph, and the characters that it stands for. */
interface Entry {
  id: number;
  text: string;
}

/** What a subset takes time to make, and is the same in every document. */
interface Parts {
  name: PdfName;
  widths: PdfDecimal[];
  bounds: PdfDecimal[];
  program: PdfStream;
  presentCodes: PdfStream;
  glyphIds: PdfStream;
  toUnicode: PdfStream;
}

const recent = new LRUCache<string, Parts>({
  maxSize: 2 * 1024 * 1024,
  sizeCalculation: ({ program, widths }) => program.data().length + 128 * widths.length + 4096,
});
const asciiSubsets = new Map<Typeface, FontSubset>();

/**
 * The glyphs of one font that some text uses, as a composite font. A glyph that stands for different
 * characters gets a code for each, so that copied text is what was written. Code 0 is `.notdef`.
 */
export class FontSubset {
  private readonly entries: Entry[] = [];
  /** By glyph, then by text. */
  private readonly codes = new Map<number, Map<string, number>>();
  /** The same for subsets with the same font and entries. */
  private key: string;

  /** All of ASCII. Texts that differ in a name, a number or the time share it, so it is made once. */
  static ascii(font: Typeface): FontSubset {
    if (!asciiSubsets.has(font)) {
      const subset = new FontSubset(font);
      for (let code = 0x20; code < 0x7f; code++) {
        subset.add(font.font.glyph(code)!, String.fromCharCode(code));
      }
      asciiSubsets.set(font, subset);
    }
    return asciiSubsets.get(font)!;
  }

  constructor(private readonly font: Typeface) {
    this.key = font.specifier;
  }

  codeOf(id: number, text: string): number | undefined {
    return this.codes.get(id)?.get(text);
  }

  /** Returns the new glyph's code. */
  add(id: number, text: string): number {
    const byText = this.codes.get(id) ?? new Map<string, number>();
    this.codes.set(id, byText.set(text, this.entries.push({ id, text })));
    this.key = `${this.key}\n${id} ${text}`;
    return this.entries.length;
  }

  embed(update: Pick<IncrementalUpdate, 'add'>, read: ReadFont): PdfRef {
    const { font, key } = this;
    const parts = recent.get(key) ?? makeParts(font, this.entries, read);
    recent.set(key, parts);

    const descriptor = dictOf({
      Type: new PdfName('FontDescriptor'),
      FontName: parts.name,
      Flags: SYMBOLIC,
      FontBBox: parts.bounds,
      ItalicAngle: 0,
      Ascent: Math.round(1000 * font.ascent),
      Descent: -Math.round(1000 * font.descent),
      CapHeight: Math.round(1000 * font.ascent),
      StemV: STEM_WIDTH,
      FontFile2: update.add(parts.program),
      // PDF/A-1 requires this entry for a font subset.
      CIDSet: update.add(parts.presentCodes),
    });
    const descendant = dictOf({
      Type: new PdfName('Font'),
      Subtype: new PdfName('CIDFontType2'),
      BaseFont: parts.name,
      CIDSystemInfo: dictOf({
        Registry: textString('Adobe'),
        Ordering: textString('Identity'),
        Supplement: 0,
      }),
      FontDescriptor: update.add(descriptor),
      W: [0, parts.widths],
      CIDToGIDMap: update.add(parts.glyphIds),
    });
    return update.add(
      dictOf({
        Type: new PdfName('Font'),
        Subtype: new PdfName('Type0'),
        BaseFont: parts.name,
        Encoding: new PdfName('Identity-H'),
        DescendantFonts: [update.add(descendant)],
        ToUnicode: update.add(parts.toUnicode),
      }),
    );
  }
}

function makeParts(font: Typeface, entries: Entry[], read: ReadFont): Parts {
  const ids = [0, ...entries.map(({ id }) => id)];
  const glyphIds = Buffer.alloc(2 * ids.length);
  ids.forEach((id, code) => glyphIds.writeUInt16BE(id, 2 * code));
  const program = subsetProgram(font, ids, read);
  return {
    name: new PdfName(`${subsetTag(program)}+${font.name}`),
    widths: ids.map((id) => decimal(1000 * font.metricsOf(id).width)),
    bounds: font.bounds.map((ems) => decimal(1000 * ems)),
    program: flateStream(program, { Length1: program.length }),
    presentCodes: flateStream(firstBits(ids.length)),
    glyphIds: flateStream(glyphIds),
    toUnicode: flateStream(toUnicodeMap(entries.map(({ text }) => text))),
  };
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
