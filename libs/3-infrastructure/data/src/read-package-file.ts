import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** Reads an installed package's file, such as a font. The PDF library asks once for each font. */
export function readPackageFile(specifier: string): Buffer {
  return readFileSync(createRequire(import.meta.url).resolve(specifier));
}
