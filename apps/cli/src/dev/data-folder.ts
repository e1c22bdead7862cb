import { existsSync } from 'node:fs';
import { link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { StartupError } from '#errors';
import { holdPort } from '../servers/loopback.js';
import { PidFile } from '../servers/pid-file.js';

/** Where `dev` keeps its data. One process holds it at a time. */
export class DataFolder {
  private readonly lock: PidFile;

  private constructor(readonly path: string) {
    this.lock = new PidFile(join(path, 'dev.pid'));
  }

  static async claim(path: string): Promise<DataFolder> {
    const folder = new DataFolder(path);
    try {
      await mkdir(path, { recursive: true, mode: 0o700 });
      await folder.takeLock();
    } catch (error) {
      if (error instanceof StartupError) throw error;
      throw new StartupError(`QGW_DATA_DIR cannot be used: ${(error as Error).message}`);
    }
    return folder;
  }

  release(): Promise<void> {
    return this.lock.remove();
  }

  async read<T>(name: string): Promise<T | undefined> {
    const file = join(this.path, name);
    if (!existsSync(file)) return undefined;
    const text = await readFile(file, 'utf8');
    try {
      return JSON.parse(text) as T;
    } catch {
      // The parser's message quotes the text, which is secret.
      throw new StartupError(
        `${file} is not JSON. Restore it, or delete the folder to start anew.`,
      );
    }
  }

  /** Writes atomically. Only the file's owner can read it. */
  async write(name: string, value: object): Promise<void> {
    const file = join(this.path, name);
    const text = `${JSON.stringify(value, null, 2)}\n`;
    await writeFile(`${file}.new`, text, { mode: 0o600, flush: true });
    await rename(`${file}.new`, file);
  }

  remove(name: string): Promise<void> {
    return rm(join(this.path, name), { force: true });
  }

  private async takeLock(): Promise<void> {
    // The kernel closes this port when the process dies, which distinguishes a stale lock from a
    // held one.
    const { port } = await holdPort();
    const draft = `${this.lock.path}.${process.pid}`;
    await writeFile(draft, `${process.pid}\n${port}\n`);
    try {
      while (!(await linkIfAbsent(draft, this.lock.path))) {
        const holder = await this.lock.livePid();
        if (holder !== undefined) {
          throw new StartupError(
            `quillgate dev is already running on ${this.path} (process ${holder}). ` +
              'Stop it, or set QGW_DATA_DIR and PORT to others.',
          );
        }
        await this.lock.remove();
      }
    } finally {
      await rm(draft);
    }
  }
}

async function linkIfAbsent(existing: string, name: string): Promise<boolean> {
  try {
    await link(existing, name);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}
