import { afterEach, expect, it, vi } from 'vitest';
import { BodyTurns } from './body-turns.js';

afterEach(() => vi.restoreAllMocks());

it('alternates organizations, however many bodies each sends, one step a pass', async () => {
  const turns = new BodyTurns();
  const steps: string[] = [];
  await Promise.all(
    [...'aaabc'].map(async (organization) => {
      await turns.next(organization);
      steps.push(organization);
      setImmediate(() => steps.push('|'));
    }),
  );
  expect(steps.join('')).toBe('a|b|c|a|a');
});

it('rests three times as long as it works, but only while requests arrive', async () => {
  let now = 0;
  const turns = new BodyTurns(() => now);
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const workFor = async (ms: number) => {
    await turns.next('a');
    now += ms;
  };
  await workFor(2);
  await workFor(0);
  turns.giveWay();
  await workFor(2);
  await workFor(100);
  await workFor(2);
  await workFor(0);
  expect(timers.mock.calls.map(([, ms]) => ms)).toEqual([6]);
});
