import { expect, it } from 'vitest';
import { nextAttemptAt } from './retry-schedule.js';

/** The seconds after the first failure at which each retry comes. */
function retries(random: number) {
  const firstFailedAt = new Date(0);
  const times: number[] = [];
  let at: Date | null = firstFailedAt;
  while ((at = nextAttemptAt({ failures: times.length + 1, firstFailedAt }, at, random))) {
    times.push(at.getTime() / 1000);
  }
  return times;
}

it('begins after about 5 seconds, backs off, and ends at 72 hours, whatever the jitter', () => {
  expect([0, 0.5, 1].map((random) => retries(random)[0])).toEqual([4, 5, 6]);
  for (const times of [0, 0.5, 1].map(retries)) {
    const waits = times.slice(0, -1).map((time, i) => time - (times[i - 1] ?? 0));
    expect(waits).toEqual(waits.toSorted((a, b) => a - b));
    expect(times.at(-1)).toBe(72 * 3600);
  }
  expect(retries(0.5)).toHaveLength(20);
});
