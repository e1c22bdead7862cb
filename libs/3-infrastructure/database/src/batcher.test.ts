import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { MIB } from '#data';
import { Unavailable } from '#errors';
import { Batcher } from './batcher.js';

function rig(execute = (items: string[]): unknown => items) {
  const batches: string[][] = [];
  const batcher = new Batcher(async (items: string[]) => {
    batches.push(items);
    await execute(items);
    return items.map((item) => item.toUpperCase());
  });
  return { batcher, batches };
}

it('adds no call to a batch that has already started, and holds up no other partition', async () => {
  let arrive!: () => void;
  const { batcher, batches } = rig(
    ([first]) => first === 'a' && new Promise<void>((r) => (arrive = r)),
  );
  const early = [batcher.add('a'), batcher.add('b')];
  while (batches.length === 0) await setImmediate();
  const late = [batcher.add('c'), batcher.add('d')];
  expect(await batcher.add('e', { partition: 'other' })).toBe('E');
  arrive();

  expect(await Promise.all([...early, ...late])).toEqual(['A', 'B', 'C', 'D']);
  expect(batches).toEqual([['a', 'b'], ['e'], ['c', 'd']]);
});

it("puts a quiet owner's call in the next batch, however many another has waiting", async () => {
  const { batcher, batches } = rig();
  const crowd = Array.from({ length: 1000 }, (_, number) => `${number}`);
  await Promise.all([
    ...crowd.map((item) => batcher.add(item, { owner: 'busy' })),
    batcher.add('quiet', { owner: 'quiet' }),
  ]);
  expect(batches[0]).toContain('quiet');
  expect(batches[0]).toHaveLength(64);
  expect(batches.flat().filter((item) => item !== 'quiet')).toEqual(crowd);
});

it('bounds the bytes of a batch', async () => {
  const { batcher, batches } = rig();
  await Promise.all(['a', 'b', 'c'].map((item) => batcher.add(item, { bytes: MIB / 2 })));
  expect(batches).toEqual([['a', 'b'], ['c']]);
});

it('fails only the call that is at fault', async () => {
  const { batcher } = rig((items) => items.includes('bad') && Promise.reject(new Error('refused')));
  const calls = ['a', 'bad', 'c'].map((item) => batcher.add(item).catch(String));
  expect(await Promise.all(calls)).toEqual(['A', 'Error: refused', 'C']);
});

it('sends nothing again after an outage, in which it may have been committed', async () => {
  const outage = new Unavailable('Away.', { reason: 'database' });
  const { batcher, batches } = rig(() => Promise.reject(outage));
  const calls = ['a', 'b'].map((item) => batcher.add(item).catch((error: unknown) => error));
  expect(await Promise.all(calls)).toEqual([outage, outage]);
  expect(batches).toHaveLength(1);
});
