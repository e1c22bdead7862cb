import type { Worker } from 'node:cluster';
import { EventEmitter } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { watchHeartbeats } from './heartbeats.js';

it('reports a child only once it has been silent for a minute', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [child, onSilence] = [new EventEmitter(), vi.fn()];
  watchHeartbeats(child as Worker, onSilence);

  vi.advanceTimersByTime(55_000);
  child.emit('message', { beat: true });
  vi.advanceTimersByTime(60_000);
  expect(onSilence).not.toHaveBeenCalled();
  vi.advanceTimersByTime(5000);
  expect(onSilence).toHaveBeenCalledOnce();
});
