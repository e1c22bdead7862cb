import { expect, it } from 'vitest';
import { LoopDelay } from './loop-delay.js';

type Turn = [elapsedMs: number, cpuMs: number];
const turns = (count: number, turn: Turn) => Array<Turn>(count).fill(turn);
const IDLE = turns(100, [20, 1]);

function delayAfter(...history: Turn[][]) {
  const delay = new LoopDelay();
  let at = 0;
  for (const [elapsed, cpu] of history.flat()) delay.record((at += elapsed), elapsed, cpu);
  return delay.ms;
}

it('reports a queue that stands, and forgets it once it is gone', () => {
  expect(delayAfter(IDLE, turns(20, [120, 120]))).toBe(100);
  expect(delayAfter(IDLE, turns(20, [120, 120]), turns(10, [20, 1]))).toBe(0);
});

it.each([
  ['a start', [turns(5, [900, 900])]],
  ['a few large bodies', [IDLE, turns(4, [1500, 1500])]],
  ['a burst', [IDLE, turns(12, [120, 120])]],
  ['a busy machine', [IDLE, turns(50, [300, 15])]],
])('does not take %s for a queue', (_, history) => {
  expect(delayAfter(...history)).toBe(0);
});
