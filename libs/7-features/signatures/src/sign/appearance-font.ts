import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { APPEARANCE_FONT } from '#pades';

let font: Buffer | undefined;

/** Read when first needed, and kept: the PDF layer keeps what it has parsed of it. */
export function appearanceFont(): Buffer {
  return (font ??= readFileSync(createRequire(import.meta.url).resolve(APPEARANCE_FONT)));
}
