import { type FileHandle, open } from 'node:fs/promises';

/** Long enough for the next segment of a fast transfer, and too short to keep a deleted file. */
const LINGER_MS = 100;

type Use<Result> = (file: FileHandle) => Promise<Result>;

/**
 * Opening and closing a file are two trips to Node's thread pool, which cost more than reading a
 * segment. So a file can stay open for a moment, until its next segment is due.
 */
export class OpenFiles {
  private readonly idle = new Map<string, { file: FileHandle; timer: NodeJS.Timeout }>();

  constructor(private readonly flags: number) {}

  async use<Result>(path: string, expectsMore: boolean, use: Use<Result>): Promise<Result> {
    const file = this.takeIdle(path) ?? (await open(path, this.flags, 0o600));
    let keeps = false;
    try {
      const result = await use(file);
      keeps = expectsMore && !this.idle.has(path);
      return result;
    } finally {
      if (keeps) this.keep(path, file);
      else await file.close();
    }
  }

  private keep(path: string, file: FileHandle): void {
    // What was written has been flushed, so a failure to close loses nothing.
    const close = (): void =>
      void this.takeIdle(path)!
        .close()
        .catch(() => undefined);
    this.idle.set(path, { file, timer: setTimeout(close, LINGER_MS).unref() });
  }

  private takeIdle(path: string): FileHandle | undefined {
    const idle = this.idle.get(path);
    this.idle.delete(path);
    clearTimeout(idle?.timer);
    return idle?.file;
  }
}
