import { existsSync, readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { CommandError } from '../command-error.js';
import { isListening } from './loopback.js';

const ORPHAN_STOP_MS = 30_000;

/** A file with a process id on its first line, and the port of that process on another. */
export class PidFile {
  constructor(
    readonly path: string,
    private readonly portLine = 1,
  ) {}

  /**
   * The process id, if that process still runs. The id alone is no proof, since ids are reused
   * after a reboot.
   */
  async livePid(): Promise<number | undefined> {
    if (!existsSync(this.path)) return undefined;
    const lines = readFileSync(this.path, 'utf8').split('\n');
    const pid = Number(lines[0]);
    const port = Number(lines[this.portLine]);
    return pid > 0 && port > 0 && exists(pid) && (await isListening(port)) ? pid : undefined;
  }

  /**
   * Cleans up after a run that was killed: stops the process if it still runs, and removes this
   * file.
   */
  async stopOrphan(): Promise<void> {
    const pid = await this.livePid();
    if (pid !== undefined) signal(pid, 'SIGINT');
    const deadline = Date.now() + ORPHAN_STOP_MS;
    while (await this.livePid()) {
      if (Date.now() > deadline) {
        throw new CommandError(`Process ${pid}, named in ${this.path}, does not stop. End it.`);
      }
      await sleep(25);
    }
    await this.remove();
  }

  remove(): Promise<void> {
    return rm(this.path, { force: true });
  }
}

function exists(pid: number): boolean {
  return signal(pid, 0);
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}
