import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Convoys } from './convoys.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Stores that take so long each. Answers when each caller went on. */
async function departures(stores: { ms: number; owner?: string; fails?: boolean }[]) {
  const convoys = new Convoys();
  const start = Date.now();
  const times = stores.map(({ ms, owner = 'org', fails }) =>
    convoys
      .run(owner, () => new Promise((resolve, reject) => setTimeout(fails ? reject : resolve, ms)))
      .then(
        () => Date.now() - start,
        () => `failed at ${Date.now() - start}`,
      ),
  );
  await vi.runAllTimersAsync();
  return Promise.all(times);
}

it("makes no document wait for another organization's", async () => {
  expect(await departures([{ ms: 5 }, { ms: 50, owner: 'other' }])).toEqual([5, 50]);
});

it('lets documents go on together, eight at a time', async () => {
  const stores = Array.from({ length: 10 }, (_, index) => ({ ms: 5 * (index + 1) }));
  expect(await departures(stores)).toEqual([...Array(8).fill(40), 50, 50]);
});

it('waits no more than 100 ms for a write that hangs', async () => {
  expect(await departures([{ ms: 5 }, { ms: 50 }, { ms: 20_000 }])).toEqual([105, 105, 20_000]);
});

it('fails only the document whose write failed, and at once', async () => {
  const stores = [{ ms: 5 }, { ms: 10, fails: true }, { ms: 15, fails: true }];
  expect(await departures(stores)).toEqual([15, 'failed at 10', 'failed at 15']);
});
