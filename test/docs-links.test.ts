import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, it } from 'vitest';

const ROOT = resolve(import.meta.dirname, '..');
const DOCS = readdirSync(join(ROOT, 'docs'), { recursive: true, encoding: 'utf8' })
  .filter((name) => name.endsWith('.md'))
  .map((name) => join('docs', name));
const PAGES = [...readdirSync(ROOT).filter((name) => name.endsWith('.md')), ...DOCS];

/** Without code blocks, where a shell comment would pass for a heading. */
function proseOf(page: string): string {
  return readFileSync(join(ROOT, page), 'utf8').replace(/^ *```.*?^ *```$/gms, '');
}

/** GitHub's rule: lower case, no punctuation, and hyphens for spaces. */
function anchorsOf(page: string): string[] {
  return (proseOf(page).match(/(?<=^#+ ).+/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

function relativeLinksOf(page: string): { file: string; anchor: string | undefined }[] {
  return [...proseOf(page).matchAll(/\]\((?![a-z]+:)([^)#]*)(?:#([^)]*))?\)/g)].map(
    ([, path, anchor]) => ({ file: path ? join(dirname(page), path) : page, anchor }),
  );
}

it.each(PAGES)('links from %s only to files and headings that exist', (page) => {
  const broken = relativeLinksOf(page).filter(
    ({ file, anchor }) =>
      !existsSync(join(ROOT, file)) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
  );
  expect(broken).toEqual([]);
});

it('links from the README to every page of the docs', () => {
  const linked = relativeLinksOf('README.md').map(({ file }) => file);
  expect(linked).toEqual(expect.arrayContaining(DOCS));
});
