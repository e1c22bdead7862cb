import { closeSync, openSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findProgram } from './find-program.js';
import { isListening, LOOPBACK } from './loopback.js';
import { PidFile } from './pid-file.js';
import { type PrivateServer, type PrivateServerOptions, waitUntilReady } from './private-server.js';
import { TetheredProcess } from './tethered-process.js';

/** It saves nothing: Postgres is the truth, and the queue is rebuilt from it. */
export class PrivateRedis implements PrivateServer {
  readonly url: string;
  private readonly pidFile: PidFile;
  private server?: TetheredProcess;

  constructor(private readonly options: PrivateServerOptions) {
    this.url = `redis://:${options.password}@${LOOPBACK}:${options.port}`;
    this.pidFile = new PidFile(join(options.folder, 'redis.pid'));
  }

  get exited(): Promise<unknown> | undefined {
    return this.server?.exited;
  }

  async start(): Promise<void> {
    const { folder, port, password } = this.options;
    const program = findProgram('redis-server');
    await this.pidFile.stopOrphan();

    const log = join(folder, 'redis.log');
    const output = openSync(log, 'a', 0o600);
    this.server = new TetheredProcess(program, ['-'], {
      cwd: folder,
      stdio: ['pipe', output, output],
      orphanSignal: 'KILL',
    });
    closeSync(output);
    // The settings go by standard input, since any user can read a command line.
    this.server.child.stdin?.end(
      [
        `bind ${LOOPBACK}`,
        `port ${port}`,
        `requirepass ${password}`,
        'maxmemory-policy noeviction',
        'save ""\n',
      ].join('\n'),
    );
    await writeFile(this.pidFile.path, `${this.server.child.pid}\n${port}\n`);
    await waitUntilReady(this.server, { name: 'Redis', log, isReady: () => isListening(port) });
  }

  async stop(): Promise<void> {
    await this.server?.end('SIGTERM');
    await this.pidFile.remove();
  }
}
