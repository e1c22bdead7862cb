import fc from 'fast-check';
import type { Credential } from './bare-queue.js';
import type { Lockstep } from './lockstep.js';

/** A method of `Lockstep` and its arguments: plain data, so that a failure prints legibly. */
export type Step = {
  [Name in keyof Lockstep]: [Name, ...Parameters<Lockstep[Name]>];
}[keyof Lockstep];

/** Most of the work meets on `main`. `side` shows what is counted across signers, and what apart. */
export const CREDENTIALS: Credential[] = [
  { id: 'a1', organizationId: 'a', signer: 'main' },
  { id: 'a2', organizationId: 'a', signer: 'main' },
  { id: 'a3', organizationId: 'a', signer: 'main' },
  { id: 'a4', organizationId: 'a', signer: 'side' },
  { id: 'b1', organizationId: 'b', signer: 'main' },
  { id: 'b2', organizationId: 'b', signer: 'main' },
  { id: 'c1', organizationId: 'c', signer: 'main' },
];

const LATEST = { index: 0, stale: false };
const ROOMY = { expiresInSeconds: 900, quota: 100, maxAgeSeconds: 600 };
const DRAWN = { ...ROOMY, isDrawn: true };

const of = fc.constantFrom;
const credential = of(...CREDENTIALS);
const signer = of('main', 'main', 'main', 'side');
const lane = of('interactive', 'bulk');
const choice = fc.record({ index: fc.nat(5), stale: of(false, false, true) });
const holderStep = of('renew', 'markSent', 'succeed', 'fail', 'giveBack', 'storeSigned');
// Each of the queue's time limits, and a millisecond to one side of it.
const ms = of(1, 1999, 2000, 2999, 3000, 5000, 9999, 10_000, 30_000, 60_000, 60_001);
const limits = fc.record({
  expiresInSeconds: of(60, 900),
  quota: of(3, 6, 100, 100),
  maxAgeSeconds: of(10, 60, 600, 600),
});

function scene<Values extends unknown[]>(
  weight: number,
  inputs: { [Index in keyof Values]: fc.Arbitrary<Values[Index]> },
  steps: (...values: Values) => Step[],
) {
  return { weight, arbitrary: fc.tuple<Values>(...inputs).map((values) => steps(...values)) };
}

function times(count: number, steps: Step[]) {
  return Array.from({ length: count }, () => steps).flat();
}

const SIGN_ONE: Step[] = [
  ['take', LATEST],
  ['asHolder', 'succeed', LATEST],
  ['grant', 'main'],
];

const singleSteps = [
  scene(16, [credential, lane, of(1, 1, 2, 3, 5), limits], (...args) => [['admit', ...args]]),
  scene(5, [choice, lane, of(0, 0, 1, 2), limits], (...args) => [['sendAgain', ...args]]),
  scene(2, [choice], (which) => [['timestamp', which]]),
  scene(14, [signer], (name) => [['grant', name]]),
  scene(10, [choice], (which) => [['take', which]]),
  scene(14, [holderStep, choice], (step, which) => [['asHolder', step, which]]),
  scene(3, [credential, lane, of(1, 3)], (...args) => [['admit', ...args, DRAWN]]),
  scene(3, [of('makeWay', 'leaveThread'), choice], (step, which) => [['asHolder', step, which]]),
  scene(5, [choice, fc.boolean()], (which, wholeBatch) => [['cancel', which, wholeBatch]]),
  scene(3, [], () => [['expire']]),
  scene(8, [ms], (length) => [['pass', length]]),
  scene(5, [signer, fc.boolean()], (name, reapLeases) => [['recover', name, reapLeases]]),
  scene(4, [credential], (whose) => [['reserve', whose]]),
  scene(2, [], () => [['askAgain']]),
  scene(4, [of(true, true, false)], (uses) => [['settleReservations', uses]]),
  scene(4, [credential, of(0, 10, 60, 'wrong PIN' as const)], (whose, time) => [
    ['hold', whose, time],
  ]),
  scene(2, [of('a', 'b'), of(true, false, false)], (id, value) => [['setSuspended', id, value]]),
];

/** Runs of steps that chance alone would seldom line up. */
const episodes = [
  scene(4, [fc.integer({ min: 1, max: 5 })], (count) => times(count, SIGN_ONE)),
  // A worker dies, perhaps again and again.
  scene(4, [of(1, 3), of('renew', 'renew', 'markSent')], (count, lastStep) =>
    times(count, [
      ['grant', 'main'],
      ['take', LATEST],
      ['asHolder', lastStep, LATEST],
      ['pass', 10_000],
      ['recover', 'main', true],
    ]),
  ),
  // A call that was marked as sent comes to an end.
  scene(2, [holderStep], (step) => [
    ['take', LATEST],
    ['asHolder', 'markSent', LATEST],
    ['asHolder', step, LATEST],
  ]),
  // Bulk waits behind a flood.
  scene(1, [credential, credential, of(60_000, 60_001, 60_001)], (slow, flood, length) => [
    ['admit', slow, 'bulk', 2, ROOMY],
    ['pass', length],
    ['admit', flood, 'interactive', 12, ROOMY],
    ...times(12, SIGN_ONE),
  ]),
  // The other credentials of a lane pass one that is held, and keep their own order.
  scene(1, [fc.shuffledSubarray(CREDENTIALS.slice(0, 3), { minLength: 3 }), lane], (all, which) => [
    ...[...all, ...all].map((whose): Step => ['admit', whose, which, 1, ROOMY]),
    ['hold', all[0]!, 10],
    ...times(4, SIGN_ONE),
  ]),
  // A credential is held for long, and then renewed.
  scene(1, [fc.shuffledSubarray(CREDENTIALS.slice(0, 3), { minLength: 2 }), lane], (all, which) => {
    const bothAsk = all.map((whose): Step => [
      'admit',
      whose,
      which,
      1,
      { ...ROOMY, maxAgeSeconds: 60 },
    ]);
    return [
      ['admit', all[0]!, which, 1, ROOMY],
      ['hold', all[0]!, 'wrong PIN'],
      ['pass', 60_001],
      ...bothAsk,
      ['hold', all[0]!, 0],
      ['pass', 60_000],
      ...bothAsk,
      ['pass', 1],
      ...bothAsk,
    ];
  }),
  // Several organizations send documents that need threads, known beforehand or not.
  scene(2, [fc.shuffledSubarray(CREDENTIALS, { minLength: 3 }), of(ROOMY, DRAWN)], (all, terms) => [
    ...all.map((whose): Step => ['admit', whose, 'interactive', 2, terms]),
    ...times(3, [
      ['grant', 'main'],
      ['take', LATEST],
      ['asHolder', 'makeWay', LATEST],
    ]),
    ...times(3, SIGN_ONE),
  ]),
  // A code's document waits for a thread, and another code comes.
  scene(2, [credential], (whose) => [
    ['reserve', whose],
    ['settleReservations', true],
    ['take', LATEST],
    ['asHolder', 'makeWay', LATEST],
    ['reserve', whose],
  ]),
  // Timestamps do not come.
  scene(1, [credential], (whose) =>
    times(4, [
      ['admit', whose, 'interactive', 1, { ...ROOMY, quota: 3 }],
      ['grant', whose.signer],
      ['take', LATEST],
      ['asHolder', 'storeSigned', LATEST],
    ]),
  ),
  // Two codes wait for a slot.
  scene(3, [credential, credential, of(0, 1998, 2000)], (first, second, length) => [
    ['grant', 'main'],
    ['reserve', first],
    ['pass', 1],
    ['reserve', second],
    ['pass', length],
    ...SIGN_ONE,
    ['askAgain'],
  ]),
  // The signer is in trouble for a while.
  scene(3, [of('paused', 'down', 'recovering'), credential], (condition, whose) => [
    ['setCondition', 'main', condition],
    ['admit', whose, 'interactive', 1, ROOMY],
    ...SIGN_ONE,
    ['reserve', whose],
    ['setCondition', 'main', 'healthy'],
  ]),
  // No worker runs for a while.
  scene(2, [ms], (length) => [
    ['setWorkersRun', false],
    ['grant', 'main'],
    ['pass', length],
    ['recover', 'main', false],
    ['grant', 'main'],
    ['setWorkersRun', true],
  ]),
];

export const histories = fc.record({
  main: of(
    { capacity: 1, bulkSlots: 1 },
    { capacity: 2, bulkSlots: 1 },
    { capacity: 4, bulkSlots: 1 },
    { capacity: 4, bulkSlots: 2 },
    { capacity: 8, bulkSlots: 2 },
  ),
  scenes: fc.array(fc.oneof(...singleSteps, ...episodes), { maxLength: 120, size: 'max' }),
});
