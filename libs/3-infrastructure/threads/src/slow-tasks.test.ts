import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { SlowTasks } from './slow-tasks.js';

it('has only slow organizations wait for each other, and not for an endless task', async () => {
  const tasks = new SlowTasks(1);
  const started: string[] = [];
  const start = (id: string) => tasks.inTurn(id, () => new Promise(() => started.push(id)));
  tasks.ended('slow', 300);
  tasks.ended('also slow', 300);
  tasks.ended('quick', 5);
  for (const id of ['slow', 'also slow', 'quick', 'new']) void start(id);
  await setImmediate();
  expect(started.toSorted()).toEqual(['new', 'quick', 'slow']);
  await expect.poll(() => started, { timeout: 10_000 }).toContain('also slow');
});
