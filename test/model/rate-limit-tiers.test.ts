import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { limitsOf } from '#accounts';

const page = readFileSync(new URL('../../docs/integrator/limits.md', import.meta.url), 'utf8');
const rows = [...page.matchAll(/^\| `([a-z-]+)` +\|[^|]+\|(.+)\|$/gm)];
const BURST_CLASSES = rows.slice(0, 5).map(([, name]) => name);

function figureOf(text: string) {
  const [figure, unit = ''] = text.trim().split(' ');
  return Number(figure) * ({ GiB: 2 ** 30, TiB: 2 ** 40 }[unit] ?? 1);
}

it.each(['free', 'starter', 'team', 'platform'].map((tier, column) => ({ tier, column })))(
  'documents every limit of the tier $tier as the code has it',
  ({ tier, column }) => {
    const documented: Record<string, number> = {};
    for (const [, name, cells] of rows) {
      if (cells!.split('|')[column]!.trim() === 'none') continue;
      const figures = cells!.split('|')[column]!.replaceAll(',', '').split('/').map(figureOf);
      if (figures.length === 1) documented[name!] = figures[0]!;
      else {
        for (const [index, scope] of ['key', 'org'].entries()) {
          documented[`${name}-${scope}`] = figures[index]!;
          if (column >= 2 && BURST_CLASSES.includes(name)) {
            documented[`${name}-${scope}-burst`] = figures[index]! / 20;
          }
        }
      }
    }
    expect(documented).toEqual(limitsOf(tier as any, {}));
  },
);
