import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { MIB } from '#data';
import { Unavailable } from '#errors';
import { SharedTrips } from './shared-trips.js';

function rig(carry = (items: string[]): unknown => items) {
  const carried: string[][] = [];
  const trips = new SharedTrips(async (items: string[]) => {
    carried.push(items);
    await carry(items);
    return items.map((item) => item.toUpperCase());
  });
  return { trips, carried };
}

it('puts no caller on a trip that left before it came, and holds up no other route', async () => {
  let arrive!: () => void;
  const { trips, carried } = rig(
    ([first]) => first === 'a' && new Promise<void>((r) => (arrive = r)),
  );
  const early = [trips.ride('a'), trips.ride('b')];
  while (carried.length === 0) await setImmediate();
  const late = [trips.ride('c'), trips.ride('d')];
  expect(await trips.ride('e', { route: 'other' })).toBe('E');
  arrive();

  expect(await Promise.all([...early, ...late])).toEqual(['A', 'B', 'C', 'D']);
  expect(carried).toEqual([['a', 'b'], ['e'], ['c', 'd']]);
});

it("takes a quiet owner on the next trip, however long another's crowd", async () => {
  const { trips, carried } = rig();
  const crowd = Array.from({ length: 1000 }, (_, number) => `${number}`);
  await Promise.all([
    ...crowd.map((item) => trips.ride(item, { owner: 'busy' })),
    trips.ride('quiet', { owner: 'quiet' }),
  ]);
  expect(carried[0]).toContain('quiet');
  expect(carried[0]).toHaveLength(64);
  expect(carried.flat().filter((item) => item !== 'quiet')).toEqual(crowd);
});

it('bounds the bytes of a trip', async () => {
  const { trips, carried } = rig();
  await Promise.all(['a', 'b', 'c'].map((item) => trips.ride(item, { bytes: MIB / 2 })));
  expect(carried).toEqual([['a', 'b'], ['c']]);
});

it('fails only the rider that is at fault', async () => {
  const { trips } = rig((items) => items.includes('bad') && Promise.reject(new Error('refused')));
  const rides = ['a', 'bad', 'c'].map((item) => trips.ride(item).catch(String));
  expect(await Promise.all(rides)).toEqual(['A', 'Error: refused', 'C']);
});

it('sends nothing again after an outage, in which it may have been committed', async () => {
  const outage = new Unavailable('Away.', { reason: 'database' });
  const { trips, carried } = rig(() => Promise.reject(outage));
  const rides = ['a', 'b'].map((item) => trips.ride(item).catch((error: unknown) => error));
  expect(await Promise.all(rides)).toEqual([outage, outage]);
  expect(carried).toHaveLength(1);
});
