import { readdirSync, readFileSync } from 'node:fs';
import { basename, join, resolve, sep } from 'node:path';
import { expect, it } from 'vitest';

const ROOT = resolve(import.meta.dirname, '..');
const read = (...path: string[]) => readFileSync(join(ROOT, ...path), 'utf8');

const files = readdirSync(join(ROOT, 'libs'), { recursive: true, encoding: 'utf8' })
  .filter((path) => /^\d.*\.(sql|ts)$/.test(path) && !/generated|\.test\./.test(path))
  .map((path) => ({ path, tier: path.split(sep)[0]!, library: path.split(sep)[1]! }));

/** How SQL uses each database function and table, with the library that owns it. */
const functions = files
  .filter(({ path }) => path.endsWith('.sql'))
  .map(({ path, library }) => ({ library, use: `\\b${basename(path, '.sql')}\\(` }));
const tables = readdirSync(join(ROOT, 'prisma/schema')).flatMap((file) =>
  [...read('prisma/schema', file).matchAll(/@@map\("(\w+)"\)/g)].map(([, table]) => ({
    library: basename(file, '.prisma'),
    use: `(FROM|JOIN|UPDATE|INTO) ${table}\\b`,
  })),
);

it("uses another library's tables and functions only where it could import that library", () => {
  const tiers = new Map(files.map(({ library, tier }) => [library, tier]));
  expect(Math.min(functions.length, tables.length)).toBeGreaterThan(30);

  const faults = files.flatMap(({ path, tier, library }) => {
    const text = read('libs', path);
    // In TypeScript, a name of one word, such as `finish`, is as likely a method's.
    const calls = functions.filter(({ use }) => path.endsWith('.sql') || use.includes('_'));
    const mayUse = (owner: string) =>
      owner === library || owner === 'database' || tiers.get(owner)! < tier;
    return [...calls, ...tables]
      .filter((owned) => !mayUse(owned.library) && new RegExp(owned.use).test(text))
      .map(({ use }) => `${path}: ${use}`);
  });
  expect(faults).toEqual([]);
});
