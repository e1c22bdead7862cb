import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type BigIntStats, createWriteStream } from 'node:fs';
import { mkdir, readdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Writable } from 'node:stream';
import { Journal, type Written } from './journal.js';
import { sha256OfFile } from './read-input.js';

const PARTIAL = /^\.quillgate-sign\..*\.part$/;

export const identityOf = ({ dev, ino }: BigIntStats): string => `${dev}:${ino}`;

/** The existing file at an output's path. */
export interface Occupant {
  sha256: string;
  size: number;
  /** Everything that was ever written to this path. */
  written: Written[];
  /** Whether it is one of the inputs, including through a link. */
  isInput: boolean;
}

/** The `--out` folder. Files are written atomically, and never overwrite an input. */
export class OutputFolder {
  private inputs = new Set<string>();

  private constructor(
    readonly path: string,
    readonly journal: Journal,
    readonly mayOverwrite: boolean,
  ) {}

  static async open(given: string, mayOverwrite: boolean): Promise<OutputFolder> {
    await mkdir(given, { recursive: true });
    const path = await realpath(given);
    for (const name of await readdir(path)) {
      if (PARTIAL.test(name)) await rm(join(path, name), { force: true });
    }
    return new OutputFolder(path, await Journal.read(path), mayOverwrite);
  }

  hasWritten(realPath: string): boolean {
    return this.journal.writtenAt(this.journal.relative(realPath)).length > 0;
  }

  protect(inputIdentities: Set<string>): void {
    this.inputs = inputIdentities;
  }

  async occupantOf(output: string): Promise<Occupant | undefined> {
    const target = join(this.path, output);
    const stats = await stat(target, { bigint: true }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (!stats) return undefined;
    if (!stats.isFile()) throw new Error(`${output} exists in --out, and is not a file.`);
    return {
      sha256: await sha256OfFile(target),
      size: Number(stats.size),
      written: this.journal.writtenAt(output),
      isInput: this.inputs.has(identityOf(stats)),
    };
  }

  /** @param fill Writes the whole file and ends the stream, or destroys it and throws. */
  async write(
    output: string,
    written: Written,
    fill: (stream: Writable) => Promise<unknown>,
  ): Promise<void> {
    const target = join(this.path, output);
    const partial = join(this.path, `.quillgate-sign.${randomUUID()}.part`);
    try {
      const stream = createWriteStream(partial, { flush: true });
      await once(stream, 'open');
      await fill(stream);
      await mkdir(dirname(target), { recursive: true });
      // Record before the rename. A record whose file never arrived is detected, since the hash
      // differs.
      await this.journal.record(output, written);
      await rename(partial, target);
    } catch (error) {
      await rm(partial, { force: true });
      throw error;
    }
  }
}
