import { expect, it } from 'vitest';
import { checkJsonStructure } from './json-structure.js';

const check = (text: string) => () => checkJsonStructure(text, 'body');
const times = (count: number, text: string) => Array(count).fill(text).join();
/** So many values inside lists of lists. */
const values = (count: number) =>
  `[${times(9, `[${times(4999, '0')}]`)},${times(count - 45_000, '0')}]`;

it.each<[string, number, (amount: number) => string]>([
  ['nested more than 16 deep', 16, (n) => '['.repeat(n) + ']'.repeat(n)],
  ['key of more than 2,000 bytes', 2000, (n) => `{"a":{"${'k'.repeat(n)}" : 1}}`],
  ['key of more than 2,000 bytes', 1000, (n) => `{"${'\\"'.repeat(n)}":1}`],
  ['object of more than 1,000 keys', 1000, (n) => `{${times(n, '"a":[1,2]')}}`],
  ['list of more than 10,000 entries', 10_000, (n) => `[${times(n, '{"a":1}')}]`],
  ['more than 50,000 values', 50_000, values],
  ['number or word of more than 1,000 characters', 1000, (n) => `[1, ${'1'.repeat(n)}]`],
  ['more than 1,000,000 bytes of punctuation', 1_000_000, (n) => ' '.repeat(n)],
  ['more than 1,000,000 bytes of punctuation', 499_999, (n) => `"${'\\"'.repeat(n)}"`],
])('takes JSON at the limit, and refuses it past: %s (%#)', (message, most, make) => {
  expect(check(make(most))).not.toThrow();
  expect(check(make(most + 1))).toThrow(message);
});

it('takes what is inside a string as text', () => {
  const text = `${'[{,:'.repeat(500_000)}"\\`;
  expect(check(JSON.stringify({ a: text, b: text }))).not.toThrow();
});

it('takes the largest batch, indented, with the most metadata on each document', () => {
  const metadata = Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`key${n}`, 'value']));
  const documents = Array(1000).fill({ name: 'a', reference: 'b', content: 'c', metadata });
  expect(check(JSON.stringify({ documents }, null, 4))).not.toThrow();
});
