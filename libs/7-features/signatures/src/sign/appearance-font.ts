import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { APPEARANCE_FONT } from '#pdf';

let font: Buffer | undefined;

/** Read on first use. Always the same buffer, since the PDF library caches what it parses from it. */
export function appearanceFont(): Buffer {
  return (font ??= readFileSync(createRequire(import.meta.url).resolve(APPEARANCE_FONT)));
}
