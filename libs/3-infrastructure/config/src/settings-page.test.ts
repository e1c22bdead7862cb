import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { SETTINGS } from './settings.js';

/** `quillgate dev` reads it before there is a service to configure. */
const DEV_ONLY = ['QGW_DATA_DIR'];

it('has every setting in the table of docs/operator/operations.md, and no other', () => {
  const page = readFileSync(
    new URL('../../../../docs/operator/operations.md', import.meta.url),
    'utf8',
  );
  const section = page.split(/^## /m).find((text) => text.startsWith('Settings\n'))!;
  const firstColumn = section.match(/^\|[^|]+/gm)!.join();
  const listed = [...firstColumn.matchAll(/`(\w+)`/g)].map(([, name]) => name);
  expect(listed.sort()).toEqual([...Object.keys(SETTINGS.shape), ...DEV_ONLY].sort());
});
