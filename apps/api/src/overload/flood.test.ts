import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { type Call, Flood } from './flood.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A gate that allows 40 open calls. */
function rig() {
  const seen = { open: 0, passed: 0, refused: 0, copied: 0 };
  const flood: Flood = new Flood(() => {
    const isRefused = seen.open === 40;
    if (isRefused) {
      seen.refused++;
      flood.refusal = { isFresh: () => true, share: ({ length }) => (seen.copied += length) };
    } else {
      seen.open++;
      seen.passed++;
    }
    flood.settle(isRefused);
  });
  const send = (count: number, socket = { writable: true }) => {
    for (; count > 0; count--) flood.join({ request: { socket } } as Call);
  };
  const end = (count: number) => {
    for (; count > 0; count--, seen.open--) flood.end();
  };
  return { flood, seen, send, end };
}

it('refills every place between bursts, and asks the gate about few of the calls that it refuses', () => {
  const { flood, seen, send, end } = rig();
  send(1000);
  vi.advanceTimersByTime(10);
  expect(seen.open).toBe(40);

  for (let step = 0; step < 100; step++) {
    if (step % 3 === 0) send(300);
    end(10);
    vi.advanceTimersByTime(10);
    if (step > 10) expect(seen.open).toBe(40);
  }
  expect(seen.refused).toBeLessThan(seen.copied / 50);

  vi.advanceTimersByTime(300);
  expect(flood.isIdle).toBe(true);
  expect(seen.passed + seen.refused + seen.copied).toBe(1000 + 34 * 300);
});

it('lets no call that has hung up take a place, or stand before one that has not', () => {
  const { flood, seen, send } = rig();
  send(10_000, { writable: false });
  send(1);
  vi.advanceTimersByTime(1);
  expect(seen).toEqual({ open: 1, passed: 1, refused: 0, copied: 0 });
  expect(flood.isIdle).toBe(true);
});
