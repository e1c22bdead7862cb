import { expect, it } from 'vitest';
import { retryDelayMs } from './retry-rules.js';

it('backs off with jitter, doubling up to a cap', () => {
  for (const [attempt, ceiling] of [
    [1, 500],
    [3, 2000],
    [2000, 15_000],
  ] as const) {
    const delays = Array.from({ length: 50 }, () => retryDelayMs(undefined, attempt));
    expect(Math.min(...delays)).toBeGreaterThanOrEqual(ceiling / 2);
    expect(Math.max(...delays)).toBeLessThanOrEqual(ceiling);
    expect(new Set(delays).size).toBeGreaterThan(1);
  }
});

it('waits at least Retry-After, also past the cap', () => {
  const answer = { status: 429, headers: { 'retry-after': '45' }, bytes: Buffer.alloc(0) };
  expect(retryDelayMs(answer, 1)).toBeGreaterThanOrEqual(45_000);
});
