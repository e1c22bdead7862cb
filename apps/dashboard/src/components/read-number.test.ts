import { expect, it } from 'vitest';
import { readNumber } from './read-number.js';

const [TWO_WAYS, WHOLE, NONE] = [/two ways/, /whole number/, /not a number/];

it.each<[string, number | '' | RegExp, number | '' | RegExp]>([
  ['', '', ''],
  [' 60 ', 60, 60],
  ['−1', -1, -1],
  ['60,000', 60_000, /Write 60000 or 60\.$/],
  ['60.000', TWO_WAYS, TWO_WAYS],
  ['1.500', /Write 1500\.$/, /Write 1500 or 1\.5\.$/],
  ['595.276', TWO_WAYS, /Write 595276 or 595\.2760\.$/],
  ['595.2760', WHOLE, 595.276],
  ['0,125', WHOLE, 0.125],
  ['1.5', WHOLE, 1.5],
  ['1,5', WHOLE, 1.5],
  ['.5', WHOLE, 0.5],
  ['60,00', WHOLE, 60],
  ['1 000', 1000, 1000],
  ['1\u202f000', 1000, 1000],
  ["1'000", 1000, 1000],
  ['1.000.000', 1e6, 1e6],
  ['1,000.5', WHOLE, 1000.5],
  ['1.000,5', WHOLE, 1000.5],
  ['1,000,5', NONE, NONE],
  ['1 5', NONE, NONE],
  ['1e3', NONE, NONE],
  ['0x10', NONE, NONE],
  ['30 days', NONE, NONE],
  ['-', NONE, NONE],
  ['9007199254740993', /too many/, /too many/],
])('reads "%s" as %s where it must be whole, and else as %s', (text, whole, decimal) => {
  expect([readNumber(text), readNumber(text, { decimal: true })]).toEqual(
    [whole, decimal].map((each) =>
      each instanceof RegExp ? { fault: expect.stringMatching(each) } : { value: each },
    ),
  );
});

it('refuses a number outside its range, and does not move it there', () => {
  const rules = { min: 1, max: 1000, required: true };
  expect(['', '0', '1', '1000', '1001'].map((text) => readNumber(text, rules))).toEqual([
    { fault: 'Give a number.' },
    { fault: 'Give at least 1.' },
    { value: 1 },
    { value: 1000 },
    { fault: 'Give at most 1,000.' },
  ]);
});
