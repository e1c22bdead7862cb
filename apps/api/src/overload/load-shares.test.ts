import { expect, it } from 'vitest';
import { LoadShares, type Urgency } from './load-shares.js';

function sharesAfter(requests: Record<string, number>) {
  const shares = new LoadShares();
  for (const [id, count] of Object.entries(requests)) {
    for (let sent = 0; sent < count; sent++) shares.count(id);
  }
  shares.age();
  return shares;
}

/** How many of 100 requests at once pass. */
const passing = (shares: LoadShares, id: string, urgency: Urgency, delayMs: number) =>
  Array.from({ length: 100 }, () => shares.enter(id, urgency, delayMs)).filter(Boolean).length;

it.each([
  [10, [100, 100, 100]],
  [40, [4, 100, 100]],
  [100, [4, 32, 100]],
  [300, [4, 32, 64]],
])('sheds bulk first and reads last, at %i ms', (delayMs, expected) => {
  const shares = sharesAfter({ flood: 1000 });
  const urgencies = ['bulk', 'change', 'read'] as const;
  expect(urgencies.map((each) => passing(shares, 'flood', each, delayMs))).toEqual(expected);
});

it('sheds those that cause the load, in equal shares, and no one else', () => {
  const shares = sharesAfter({ a: 1000, b: 700, quiet: 100 });
  const passed = ['a', 'b', 'quiet', 'new'].map((id) => passing(shares, id, 'change', 500));
  expect(passed).toEqual([16, 16, 100, 100]);
});

it("gives a finished request's place to the next", () => {
  const shares = sharesAfter({ flood: 1000 });
  const leave = shares.enter('flood', 'bulk', 500)!;
  expect(passing(shares, 'flood', 'bulk', 500)).toBe(3);
  leave();
  expect(passing(shares, 'flood', 'bulk', 500)).toBe(1);
});
