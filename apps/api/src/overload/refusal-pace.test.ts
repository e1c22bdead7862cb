import { expect, it, onTestFinished, vi } from 'vitest';
import { RefusalPace } from './refusal-pace.js';

const clock = vi.hoisted(() => ({ ms: 0 }));
vi.mock('#lifecycle', () => ({ pause: (ms: number) => Promise.resolve((clock.ms += ms)) }));

it('holds refusals for 250 ms, longer if sending takes time, and never past a second', async () => {
  const now = vi.spyOn(performance, 'now').mockImplementation(() => clock.ms);
  onTestFinished(() => now.mockRestore());
  let line: Promise<unknown> | undefined;
  const pace = new RefusalPace({ track: (work) => (line = work) });
  const sentAt: number[] = [];
  for (const tookMs of [1, 25, 100, 1]) {
    pace.add(() => {
      sentAt.push(clock.ms);
      clock.ms += tookMs;
    });
  }
  await line;
  expect(sentAt).toEqual([250, 251, 616, 1000]);
});
