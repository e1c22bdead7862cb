import { create, type Font } from 'fontkit';
import { AppearanceInvalid } from '../appearance.js';

const MAX_LENGTH = 2000;
const MAX_NAMED = 10;
const LINE_BREAK = /\r\n|[\n\v\f\r\x85\u2028\u2029]/;

/** Joiners, direction marks and the like, which steer the layout and show nothing. */
export const INVISIBLE = /^\p{Default_Ignorable_Code_Point}+$/u;

const fonts = new WeakMap<Buffer, Font>();

/** Parsed fonts are cached for as long as the caller keeps the font file's buffer. */
export function openFont(file: Buffer): Font {
  const font = fonts.get(file) ?? (create(file) as Font);
  fonts.set(file, font);
  return font;
}

/** Splits text at its line breaks, and refuses text that the font cannot show in full. */
export function toParagraphs(text: string, font: Font): string[] {
  if (text.length > MAX_LENGTH) {
    throw new AppearanceInvalid('text', `The text is longer than ${MAX_LENGTH} characters.`);
  }
  if (text.trim() === '') return [];
  const paragraphs = text.trimEnd().normalize('NFC').replaceAll('\t', ' ').split(LINE_BREAK);
  const missing = [...new Set(paragraphs.join(''))].filter(
    (char) =>
      !INVISIBLE.test(char) && (/\p{Cc}/u.test(char) || !font.hasGlyphForCodePoint(codeOf(char))),
  );
  if (missing.length === 0) return paragraphs;
  const named = missing.slice(0, MAX_NAMED).map(nameCharacter).join(', ');
  const rest = missing.length > MAX_NAMED ? ` and ${missing.length - MAX_NAMED} more` : '';
  throw new AppearanceInvalid('text', `The appearance's font lacks ${named}${rest}.`);
}

function nameCharacter(char: string): string {
  const code = `U+${codeOf(char).toString(16).toUpperCase().padStart(4, '0')}`;
  // Control characters and lone surrogates cannot be drawn, and cannot always be stored.
  return /[\p{Cc}\p{Cs}]/u.test(char) ? code : `"${char}" (${code})`;
}

function codeOf(char: string): number {
  return char.codePointAt(0) ?? 0;
}
