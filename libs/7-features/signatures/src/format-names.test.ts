import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { FORMAT_NAMES } from '#formats';

const LIBRARY = join(import.meta.dirname, '..');
/** As a word, a string, an import, or a part of a name such as `preparePades`. */
const NAMES_A_FORMAT = new RegExp(`\\b(${FORMAT_NAMES.join('|')})\\b`, 'i');

function namesAFormat(path: string): boolean {
  const text = readFileSync(join(LIBRARY, path), 'utf8');
  return NAMES_A_FORMAT.test(text.replace(/([a-z])([A-Z][a-z])|_/g, '$1 $2'));
}

it('leaves the formats to the registry: no source or SQL file here names one', () => {
  const files = readdirSync(LIBRARY, { recursive: true, encoding: 'utf8' }).filter((path) =>
    /(?<!\.test)\.(ts|sql)$/.test(path),
  );
  expect(files).toContain(join('sql', 'admit.sql'));
  expect(files.filter(namesAFormat)).toEqual([]);
});
