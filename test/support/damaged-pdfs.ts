import fc from 'fast-check';

/** Edits a file that is given as Latin-1. `pick` chooses among the places where it could. */
type Damage = (text: string, pick: number) => string;

const IN_USE = /\d{10} \d{5} n/g;

function replaceOne(pattern: RegExp, edit: (found: string, pick: number) => string): Damage {
  return (text, pick) => {
    const matches = [...text.matchAll(pattern)];
    const match = matches[pick % matches.length];
    if (!match) return text;
    const rest = text.slice(match.index + match[0].length);
    return text.slice(0, match.index) + edit(match[0], pick) + rest;
  };
}

/** By up to 20 either way, and no shorter than it was. */
const moved = (digits: string, pick: number) =>
  `${Math.abs(Number(digits) + (pick % 41) - 20)}`.padStart(digits.length, '0');

/** What editors, mailers and faulty writers do to a PDF. None touches what its pages show. */
const DAMAGES = {
  'a comment before an object': replaceOne(
    /(?<=\n)\d+ 0 obj/g,
    (header, pick) => `%${'x'.repeat(pick % 60)}\n${header}`,
  ),
  'an object that grew': replaceOne(/ obj\n<</g, (start, pick) => start + ' '.repeat(pick % 60)),
  'a stale entry': replaceOne(/\d{10}(?= \d{5} n)/g, moved),
  'an entry of a wrong generation': replaceOne(/(?<=\d{10} )00000(?= n)/g, () => '00001'),
  'an entry that is wrongly free': replaceOne(IN_USE, () => '0000000000 00001 f'),
  'a malformed entry': replaceOne(IN_USE, () => 'x'.repeat(18)),
  'shifted subsection numbers': replaceOne(
    /(?<=\n)\d+(?= \d+ *\n\d{10} )/g,
    (first, pick) => `${Number(first) + 1 + (pick % 3)}`,
  ),
  'a table that stops short': replaceOne(/(?<=\nxref\n0 )\d+\n(?:.{19}\n){3,}/g, (table) => {
    const rows = table.split('\n').slice(1, -2);
    return `${rows.length}\n${rows.join('\n')}\n`;
  }),
  'short entries': (text) => text.replace(/(?<=\d{5} [nf]) \n/g, '\n'),
  'too small a /Size': replaceOne(/(?<=\/Size )\d+/g, (size) => '2'.padStart(size.length)),
  'a wrong stream length': replaceOne(/(?<=\/Length )\d+(?=[^\n]*\nstream)/g, moved),
  'a wrong /Prev': replaceOne(/(?<=\/Prev )\d+/g, moved),
  'a wrong startxref': (text, pick) => text.replace(/\d+(?=\n%%EOF\s*$)/, (it) => moved(it, pick)),
  'no startxref': (text) => text.replace(/startxref\n\d+\n(?=%%EOF\s*$)/, ''),
  'no table': replaceOne(/(?<=\n)xref\n[\d\snf]+(?=trailer)/g, () => ''),
  'junk before the header': (text, pick) => `${'junk '.repeat(1 + (pick % 50))}\n${text}`,
  'padding after the end': (text) => text + '\n'.repeat(5000),
} satisfies Record<string, Damage>;

export interface Harm {
  kind: keyof typeof DAMAGES;
  pick: number;
}

export const anyHarm: fc.Arbitrary<Harm> = fc.record({
  kind: fc.constantFrom(...(Object.keys(DAMAGES) as Harm['kind'][])),
  pick: fc.noBias(fc.nat(100_000)),
});

export function damage(file: Buffer, ...harms: Harm[]): Buffer {
  const harmed = harms.reduce(
    (text, { kind, pick }) => DAMAGES[kind](text, pick),
    file.toString('latin1'),
  );
  return Buffer.from(harmed, 'latin1');
}
