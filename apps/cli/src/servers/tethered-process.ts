import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';

/**
 * Has a shell run `script` if this process dies, for any reason. The shell waits on a pipe, which
 * the kernel then closes. The returned function cancels this.
 */
export function afterOurDeath(script: string, ...args: string[]): () => Promise<void> {
  const shell = spawn('/bin/sh', ['-c', `read -r line || { ${script}; }`, 'quillgate', ...args], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exited = once(shell, 'exit');
  return async () => {
    shell.kill('SIGKILL');
    await exited;
  };
}

/**
 * A child that never outlives this process. It has a process group of its own, so Ctrl-C does not
 * reach it and its owner decides the order of stopping.
 */
export class TetheredProcess {
  readonly child: ChildProcess;
  /** The exit code, or null when a signal ended it. */
  readonly exited: Promise<number | null>;

  /** `orphanSignal` is what the child's group gets when this process dies. */
  constructor(
    command: string,
    args: string[],
    { orphanSignal, ...options }: SpawnOptions & { orphanSignal: 'QUIT' | 'KILL' },
  ) {
    this.child = spawn(command, args, { ...options, detached: true });
    const { pid } = this.child;
    const untether =
      pid === undefined ? undefined : afterOurDeath(`kill -s ${orphanSignal} -- -${pid}`);
    this.exited = once(this.child, 'close')
      .then(() => this.child.exitCode)
      .finally(untether);
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  end(signal: NodeJS.Signals): Promise<number | null> {
    this.child.kill(signal);
    return this.exited;
  }
}
