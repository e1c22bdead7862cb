import { expect, it } from 'vitest';
import { randomPart } from './random-part.js';

it('never hands out the same bytes twice, nor changes those that it has handed out', () => {
  const first = randomPart(24);
  const before = first.toString('hex');
  const parts = [first, ...Array.from({ length: 1000 }, () => randomPart(24))];

  expect(parts.every(({ length }) => length === 24)).toBe(true);
  expect(new Set(parts.map((part) => part.toString('hex'))).size).toBe(parts.length);
  expect(first.toString('hex')).toBe(before);
  expect(randomPart(10_000)).toHaveLength(10_000);
});
