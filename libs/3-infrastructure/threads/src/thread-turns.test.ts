import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { ThreadTurns, type TurnOptions } from './thread-turns.js';
import { WorkClock } from './work-clock.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());
const pass = (ms = 0) => vi.advanceTimersByTimeAsync(ms);

/** A task's name begins with its organization's letter. It runs until it is ended or stopped. */
function rig(threads: number, cores: number) {
  const turns = new ThreadTurns(threads, cores);
  const ends = new Map<string, () => void>();
  const ask = (name: string, options?: TurnOptions) =>
    turns.run(
      name[0]!,
      ({ stopped }) =>
        new Promise((resolve, reject) => {
          ends.set(name, () => void (ends.delete(name), resolve(name)));
          stopped.onabort = () => void (ends.delete(name), reject(new Error('stopped')));
        }),
      options,
    );
  const running = async () => (await pass(), [...ends.keys()].sort().join(' '));
  return { ask, running, end: (name: string) => ends.get(name)!() };
}

it('runs a short task beside any number of endless ones, and loses none of those', async () => {
  const { ask, running, end } = rig(3, 1);
  const answers = [...'abcdefgh'].map((name) => ask(name));
  expect(await running()).toBe('a b c');
  void ask('q');
  await pass(1000);
  expect(await running()).toBe('a b q');
  end('q');
  await pass(10_000);
  void ask('q');
  expect(await running()).toBe('a b q');

  for (let names; (names = await running());) names.split(' ').forEach(end);
  expect((await Promise.all(answers)).join('')).toBe('abcdefgh');
});

it('keeps tasks that are known to be long out of the spare thread', async () => {
  const { ask, running } = rig(3, 1);
  for (const name of 'abc') void ask(name, { isLong: true });
  expect(await running()).toBe('a b');
});

it('lends idle threads, and takes one back when another organization asks', async () => {
  const { ask, running, end } = rig(4, 3);
  for (const name of ['a1', 'a2', 'a3', 'a4']) void ask(name);
  await pass(5000);
  expect(await running()).toBe('a1 a2 a3');
  void ask('b', { isLong: true });
  expect(await running()).toBe('a1 a2 b');
  for (const name of ['a1', 'a2', 'b']) end(name);
  expect(await running()).toBe('a3 a4');
});

it('has only slow organizations wait for a core, and not for an endless task', async () => {
  const { ask, running, end } = rig(5, 1);
  for (const name of 'ab') void ask(name);
  await pass(300);
  for (const name of 'ab') end(name);
  await pass();
  for (const name of 'abq') void ask(name);
  expect(await running()).toBe('a q');
  await pass(1000);
  expect(await running()).toBe('a b q');
});

it('never starts a task that was withdrawn', async () => {
  const { ask, running, end } = rig(1, 1);
  const withdrawal = new AbortController();
  void ask('a');
  const withdrawn = ask('b', { signal: withdrawal.signal });
  withdrawal.abort(new RangeError());
  await expect(withdrawn).rejects.toThrow(RangeError);
  await pass();
  end('a');
  expect(await running()).toBe('');
});

it("does not count the start of a task's thread towards its time", async () => {
  const clock = new WorkClock(1000);
  const sentAt = performance.now();
  clock.excuse(() => Math.min(performance.now() - sentAt, 2500));
  await pass(3499);
  expect(clock.signal.aborted).toBe(false);
  await pass(1);
  expect(clock.signal.aborted).toBe(true);
});
