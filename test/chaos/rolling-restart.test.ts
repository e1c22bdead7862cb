import { expect, it } from 'vitest';
import { CHAOS_TIMEOUT_MS } from './chaos-run.js';
import { complaintsOf } from './complaints.js';
import { startRemoteStack } from './remote-stack.js';
import { expectLoadToSurvive } from './steady-load.js';

it(
  'a rolling restart of every process fails no client, and leaves no outcome unknown',
  { timeout: CHAOS_TIMEOUT_MS },
  async () => {
    const remote = await startRemoteStack(8, { apis: 2, workers: 2 });
    const processes = [...remote.stack.workers, ...remote.stack.apis];

    const attempts = await expectLoadToSurvive(remote, async (untilBusy) => {
      for (const each of processes) {
        await untilBusy();
        expect(await each.stop()).toBe(0);
        await each.start();
      }
    });

    expect(attempts).toContain('network error');
    expect(await remote.stack.sql('SELECT id FROM signatures WHERE lapses > 0')).toEqual([]);
    expect(complaintsOf(processes)).toEqual([]);
  },
);
