import {
  BASE_FONT,
  CJK_FAMILIES,
  EXTRA_FONTS,
  fontFileOf,
  rangesFileOf,
  SCRIPT_FAMILIES,
} from './families.js';
import { type ReadFont, Typeface } from './typeface.js';

/** Joiners, direction marks and the like, which steer the layout and show nothing. */
export const INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;

/** Latin, Greek and Cyrillic come before this. */
const FIRST_OTHER_SCRIPT = '\u0530';
const HAN = /\p{sc=Han}/gu;
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
const HANGUL = /\p{sc=Hangul}/u;

/** For each CJK family, the part that holds each character. */
const cjkParts = new Map<string, Map<number, string>>();

/** Finds the fonts for the characters of one text, and opens no more of them than it must. */
export class FontChooser {
  readonly base: Typeface;
  private cjkOrder?: string[];

  /** @param preferred Fonts to try before all others. */
  constructor(
    private readonly text: string,
    private readonly read: ReadFont,
    private readonly preferred: string[] = [],
  ) {
    this.base = Typeface.open(BASE_FONT, read);
  }

  /**
   * The font that has all of a letter and its marks.
   *
   * @param previous The font of the letter before, in which punctuation and joining strokes stay.
   */
  fontFor(letter: string, previous?: Typeface): Typeface | undefined {
    const { base } = this;
    const isPlain = letter.length === 1 && letter < FIRST_OTHER_SCRIPT;
    if (isPlain && this.preferred.length === 0 && base.has(letter.charCodeAt(0))) return base;
    const codes = [...letter].flatMap((it) => (INVISIBLE.test(it) ? [] : it.codePointAt(0)!));
    if (codes.length === 0) return previous ?? base;
    for (const font of this.candidates(codes, previous)) {
      if (codes.every((code) => font.has(code))) return font;
    }
    return undefined;
  }

  private *candidates(codes: number[], previous?: Typeface): Generator<Typeface> {
    for (const file of this.preferred) yield this.open(file);
    const first = String.fromCodePoint(codes[0]!);
    const families = SCRIPT_FAMILIES.filter(({ shared }) => shared.test(first));
    const own = families.find((family) => family.own.test(first));
    if (own) yield this.open(fontFileOf(own.name));
    if (previous && families.some(({ name }) => fontFileOf(name) === previous.specifier)) {
      yield previous;
    }
    yield this.base;
    for (const { name } of families) yield this.open(fontFileOf(name));
    this.cjkOrder ??= this.orderCjk();
    for (const name of this.cjkOrder) {
      const part = this.partsOf(name).get(codes[0]!);
      if (part) yield this.open(fontFileOf(name, part));
    }
    for (const file of EXTRA_FONTS) yield this.open(file);
  }

  /**
   * Kana or Hangul tell the language. Han characters alone are taken for the language in which they
   * are common, which is the one that has them in the fewest files.
   */
  private orderCjk(): string[] {
    if (KANA.test(this.text)) return ['jp', ...CJK_FAMILIES];
    if (HANGUL.test(this.text)) return ['kr', ...CJK_FAMILIES];
    const codes = [...new Set(this.text.match(HAN))].map((it) => it.codePointAt(0)!);
    const files = (name: string): number => {
      const parts = codes.map((code) => this.partsOf(name).get(code));
      return parts.includes(undefined) ? Number.MAX_VALUE : new Set(parts).size;
    };
    return [...['sc', 'tc', 'jp'].sort((a, b) => files(a) - files(b)), ...CJK_FAMILIES];
  }

  private partsOf(name: string): Map<number, string> {
    if (!cjkParts.has(name)) cjkParts.set(name, parseRanges(this.read(rangesFileOf(name))));
    return cjkParts.get(name)!;
  }

  private open(specifier: string): Typeface {
    return Typeface.open(specifier, this.read);
  }
}

/** From `{"[4]": "U+4e00-4e03,U+4e07", "latin": …}`. Only the numbered parts are needed. */
function parseRanges(file: Buffer): Map<number, string> {
  const parts = new Map<number, string>();
  for (const [key, ranges] of Object.entries(JSON.parse(file.toString()) as object)) {
    const part = /^\[(\d+)]$/.exec(key)?.[1];
    if (!part) continue;
    for (const [, from, to = from] of (ranges as string).matchAll(/U\+(\w+)(?:-(\w+))?/g)) {
      const last = parseInt(to!, 16);
      for (let code = parseInt(from!, 16); code <= last; code++) parts.set(code, part);
    }
  }
  return parts;
}
