import { type ChildProcess, fork } from 'node:child_process';
import { type TokenCalls, TokenFault, type TokenReply } from './token-messages.js';

const SIGN_TIMEOUT_MS = 60_000;
export const CALL_TIMEOUT_MS = 10_000;
const EXIT_GRACE_MS = 2000;
const OUR_SETTINGS = /^(QGW_|DATABASE_URL$|REDIS_URL$)/;

/**
 * A child process that holds one connection to a token. A thread is not enough: it cannot be
 * stopped when it hangs in a vendor's module, it shares the process's thread pool and memory, and
 * its crash ends the whole process.
 */
export class TokenProcess {
  private readonly child: ChildProcess;
  private readonly open = new Map<number, (reply: TokenReply | string) => void>();
  private lastId = 0;
  private isRetired = false;

  /** @param threads How many signing calls can be open at once. */
  constructor(threads: number) {
    const env = Object.entries(process.env).filter(([name]) => !OUR_SETTINGS.test(name));
    this.child = fork(new URL('./token-host.js', import.meta.url), {
      env: { ...Object.fromEntries(env), UV_THREADPOOL_SIZE: String(threads) },
      execArgv: [],
      serialization: 'advanced',
      // A module that traces its calls prints the PIN.
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    this.child
      .on('message', (reply: TokenReply) => this.open.get(reply.id)?.(reply))
      .on('error', (error) => this.abandon(`The token process failed: ${error.message}.`))
      .on('exit', (code, signal) => this.abandon(`The token process ended (${signal ?? code}).`));
  }

  get takesCalls(): boolean {
    return !this.isRetired;
  }

  /** Fails with a `TokenFault`. */
  call<Call extends keyof TokenCalls>(
    call: Call,
    ...args: Parameters<TokenCalls[Call]>
  ): Promise<Awaited<ReturnType<TokenCalls[Call]>>> {
    if (this.isRetired) return Promise.reject(new TokenFault('away', 'The token process ended.'));
    return new Promise((resolve, reject) => {
      const id = ++this.lastId;
      const signs = call === 'sign';
      const settle = (reply: TokenReply | string): void => {
        clearTimeout(timer);
        this.open.delete(id);
        if (typeof reply === 'string') reject(new TokenFault(signs ? 'in-doubt' : 'away', reply));
        else if (reply.fault) reject(new TokenFault(reply.fault.kind, reply.fault.message));
        else resolve(reply.result as Awaited<ReturnType<TokenCalls[Call]>>);
        if (this.isRetired) this.retire();
      };
      const timer = setTimeout(
        () => settle('The token did not answer in time.'),
        signs ? SIGN_TIMEOUT_MS : CALL_TIMEOUT_MS,
      );
      this.open.set(id, settle);
      this.child.send({ id, call, args });
    });
  }

  /** Refuses new calls, and ends the process when the calls in progress have finished. */
  retire(): void {
    this.isRetired = true;
    if (this.open.size > 0 || !this.child.connected) return;
    this.child.disconnect();
    const timer = setTimeout(() => this.child.kill('SIGKILL'), EXIT_GRACE_MS);
    this.child.once('exit', () => clearTimeout(timer));
  }

  private abandon(why: string): void {
    for (const settle of [...this.open.values()]) settle(why);
    this.retire();
  }
}
