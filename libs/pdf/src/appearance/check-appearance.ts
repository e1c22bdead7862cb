import { create, type Font } from 'fontkit';
import type { Appearance, AppearanceFault } from './appearance.js';

export function checkAppearance({ text }: Appearance, font: Buffer): AppearanceFault | undefined {
  const face = create(font) as Font;
  const missing = [...(text ?? '')].find(
    (char) => !/\s/.test(char) && !face.hasGlyphForCodePoint(char.codePointAt(0) ?? 0),
  );
  return missing ? { field: 'text', message: `The font lacks "${missing}".` } : undefined;
}
