import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterOurDeath } from '../../apps/cli/src/servers/tethered-process.js';

/** A folder that goes even when the test process is killed. */
export async function temporaryFolder() {
  const path = await mkdtemp(join(tmpdir(), 'quillgate-test-'));
  // The pause lets the servers that write there end first.
  const untether = afterOurDeath('sleep 2; rm -rf -- "$1"', path);
  return {
    path,
    async remove() {
      await rm(path, { recursive: true, force: true, maxRetries: 5 });
      await untether();
    },
  };
}
