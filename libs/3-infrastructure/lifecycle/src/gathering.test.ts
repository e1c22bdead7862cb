import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Gathering } from './gathering.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** When each task goes on, given its key and how long it takes. */
async function timesOf(tasks: [key: string, ms: number][]) {
  const gathering = new Gathering();
  const start = Date.now();
  const times = tasks.map(async ([key, ms]) => {
    await gathering.run(key, () => new Promise((resolve) => setTimeout(resolve, ms)));
    return Date.now() - start;
  });
  await vi.runAllTimersAsync();
  return Promise.all(times);
}

const ofOneKey = (...durations: number[]) => timesOf(durations.map((ms) => ['a', ms]));

it('holds up neither one task nor two', async () => {
  expect(await ofOneKey(1)).toEqual([1]);
  expect(await ofOneKey(1, 5)).toEqual([1, 5]);
});

it('lets tasks go on together once half of them have finished', async () => {
  expect(await ofOneKey(1, 2, 3, 4, 5, 6)).toEqual([3, 3, 3, 5, 5, 6]);
});

it('waits only briefly for slow tasks, and not at all for those of another key', async () => {
  expect(await ofOneKey(1, 900, 900)).toEqual([16, 900, 900]);
  const tasks = ['a', 'b', 'b'].map((key, index): [string, number] => [key, 1 + 900 * index]);
  expect(await timesOf(tasks)).toEqual([1, 901, 1801]);
});

it("passes on a task's error", async () => {
  await expect(new Gathering().run('a', () => Promise.reject(new Error('No')))).rejects.toThrow(
    'No',
  );
});
