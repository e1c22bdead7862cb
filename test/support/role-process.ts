import { LOOPBACK } from '../../apps/cli/src/servers/loopback.js';
import { Command, type Env } from './command.js';

/** One `quillgate api` or `quillgate worker`, which keeps its port and its logs over restarts. */
export class RoleProcess {
  readonly url: string;
  private readonly runs: Command[] = [];

  constructor(
    private readonly role: 'api' | 'worker',
    private readonly env: Env & { PORT: string },
    private readonly main?: string,
  ) {
    this.url = `http://${LOOPBACK}:${env.PORT}`;
  }

  get pid() {
    return this.current.pid;
  }

  logs() {
    return this.runs.map(({ output }) => output).join('');
  }

  /** Resolves once /readyz passes. */
  async start() {
    this.runs.push(new Command([this.role], this.env, this.main));
    await this.current.until(
      () =>
        fetch(`${this.url}/readyz`, { signal: AbortSignal.timeout(5_000) }).then(
          ({ ok }) => ok,
          () => false,
        ),
      // A start takes seconds, and a refused `fetch` takes CPU from it.
      150,
    );
    return this;
  }

  /** Sends SIGTERM, waits, and answers the exit code. */
  stop() {
    const exited = this.current.end('SIGTERM');
    this.thaw();
    return exited;
  }

  async kill() {
    await this.current.end('SIGKILL');
  }

  freeze() {
    this.current.child.kill('SIGSTOP');
  }

  thaw() {
    this.current.child.kill('SIGCONT');
  }

  /** Stops it, if it still runs, and starts it again. */
  async restart() {
    await this.stop();
    await this.start();
  }

  private get current() {
    return this.runs.at(-1)!;
  }
}
