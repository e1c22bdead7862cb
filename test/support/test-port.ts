import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { LOOPBACK } from '../../apps/cli/src/servers/loopback.js';

const BLOCK = 2500;
const BLOCKS = 9;
const first = 10_000 + (Number(process.env.VITEST_POOL_ID ?? 0) % BLOCKS) * BLOCK;
let count = randomInt(BLOCK);

/**
 * A port for a server that starts later, or stops and starts again. The system could meanwhile give
 * one of its own ports to another test, so each test worker has a block below the system's range.
 */
export async function testPort(): Promise<number> {
  const port = first + (count++ % BLOCK);
  const server = createServer().listen(port, LOOPBACK);
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return testPort();
  }
  await once(server.close(), 'close');
  return port;
}
