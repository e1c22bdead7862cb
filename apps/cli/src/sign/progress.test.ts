import { expect, it, onTestFinished, vi } from 'vitest';
import { Progress } from './progress.js';

function outputOf(isTTY: boolean) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let output = '';
  const progress = new Progress({ isTTY, write: (text: string) => (output += text) } as any);
  for (let ended = 0; ended <= 50; ended++) progress.show(ended, 200);
  vi.runAllTimers();
  progress.note('a.pdf: empty');
  progress.clear();
  return output;
}

it('draws a bar on a terminal, keeps it under notes, and takes it away', () => {
  const bar = '[######------------------] 50/200';
  expect(outputOf(true).split('\r\x1b[K')).toEqual(['', bar, 'a.pdf: empty\n', bar, '']);
});

it('writes notes alone to a pipe', () => {
  expect(outputOf(false)).toBe('a.pdf: empty\n');
});
