import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { logOutput } from './log-output.js';

it('writes whole lines, and no more at once than a pipe keeps together', async () => {
  const writes: string[] = [];
  const output = logOutput({ write: (text) => writes.push(text) });
  const line = `${'ü'.repeat(500)}\n`;
  for (let count = 0; count < 9; count++) output.write(line);
  await setImmediate();
  expect(writes).toEqual([line.repeat(4), line.repeat(4), line]);
});
