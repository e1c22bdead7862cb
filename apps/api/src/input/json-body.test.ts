import fc from 'fast-check';
import { expect, it } from 'vitest';
import { JsonReader } from './json-body.js';

/** Reads a body in pieces of the given sizes. Every string under the key `content` goes to a sink. */
async function read(body: Buffer, sizes: number[]) {
  const reader = new JsonReader({
    countText: () => undefined,
    sinkAt(path) {
      if (path.at(-1) !== 'content') return undefined;
      let text = '';
      return { write: (piece) => void (text += piece), end: () => new Sunk(text) };
    },
  });
  for (let at = 0, turn = 0; at < body.length; turn++) {
    await reader.write(body.subarray(at, (at += sizes[turn % sizes.length]!)));
  }
  return reader.end();
}

class Sunk {
  constructor(readonly text: string) {}
}

const parse = (text: string): unknown =>
  JSON.parse(text, (key, value: unknown) =>
    key === 'content' && typeof value === 'string' ? new Sunk(value) : value,
  );

const sizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const space = fc.constantFrom('', '', ' ', '\r\n\t');
const string = fc
  .array(fc.constantFrom(...'01Aué€😀{[,:', ...String.raw`\" \\ \/ \n \u0041 \ud83d`.split(' ')))
  .map((parts) => `"${parts.join('')}"`);
const key = fc.oneof(
  fc.constantFrom('"content"', '"\\u0063ontent"', '"a"', '"0"', '"__proto__"'),
  string,
);
/** As text, so that keys repeat and strings are escaped in any way. */
const { json } = fc.letrec<{ json: string }>((tie) => ({
  json: fc.oneof(
    { maxDepth: 4, depthSize: 'xlarge' },
    fc.oneof(string, fc.constantFrom('"0"', '"1"', 'null', '-1.5e3')),
    fc.array(tie('json'), { maxLength: 3 }).map((items) => `[${items.join()}]`),
    fc
      .array(fc.tuple(space, key, space, fc.constant(':'), space, fc.oneof(string, tie('json'))), {
        maxLength: 5,
      })
      .map((entries) => `{${entries.map((entry) => entry.join('')).join()}}`),
  ),
}));

it('reads what JSON.parse reads, wherever the body is cut', async () => {
  await fc.assert(
    fc.asyncProperty(json, sizes, fc.constantFrom('', '\ufeff'), async (text, cuts, mark) => {
      expect(await read(Buffer.from(mark + text), cuts)).toEqual(parse(text));
    }),
    { numRuns: 1000 },
  );
});

it('refuses what JSON.parse refuses, at the same position', async () => {
  const damage = fc.tuple(
    fc.nat(),
    fc.constantFrom(0, 1, 2, 1e6),
    fc.constantFrom('', ...'"\\\n:,}]x'),
  );
  await fc.assert(
    fc.asyncProperty(json, damage, sizes, async (sound, [place, lost, added], cuts) => {
      const characters = [...sound];
      characters.splice(1 + (place % characters.length), lost, added);
      const text = characters.join('');
      const reading = read(Buffer.from(text), cuts).catch((error: Error) => error.message);
      let expected: unknown;
      try {
        expected = parse(text);
      } catch (error) {
        const position = / at position \d+/.exec((error as Error).message)?.[0] ?? '';
        expected = `body is not valid JSON${position}.`;
      }
      // With a quote lost, the brackets in strings count as nesting.
      fc.pre((await reading) !== 'body is nested more than 16 deep.');
      expect(await reading).toEqual(expected);
    }),
    { numRuns: 2000 },
  );
});

it.each([[0xff], [0xc3], [0xe2, 0x82], [0xed, 0xa0, 0x80]])(
  'refuses bytes that are not UTF-8 (%#)',
  async (...bytes) => {
    for (const end of ['', '"}']) {
      const body = Buffer.concat([
        Buffer.from('{"content":"'),
        Buffer.from(bytes),
        Buffer.from(end),
      ]);
      for (const size of [1, 100]) await expect(read(body, [size])).rejects.toThrow('UTF-8');
    }
  },
);

it('holds a key to its limit across pieces', async () => {
  const withKey = (length: number) => read(Buffer.from(`{"${'é'.repeat(length)}":1}`), [7]);
  await expect(withKey(1000)).resolves.toBeTypeOf('object');
  await expect(withKey(1001)).rejects.toThrow('key of more than 2,000 bytes');
});
