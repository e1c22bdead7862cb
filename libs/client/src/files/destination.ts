import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';

/** A file's path, or a stream. */
export type Destination = string | NodeJS.WritableStream;

/** Resolves when there is room for more. */
export type Write = (chunk: Buffer) => Promise<void>;

type Fill<T> = (write: Write) => Promise<T>;

/** The destination is opened first, so that a wrong path fails before anything is signed. */
export function saveTo<T>(to: Destination, signal: AbortSignal, fill: Fill<T>): Promise<T> {
  return typeof to === 'string' ? saveToFile(to, fill) : saveToStream(to, signal, fill);
}

/** The file appears only when it is whole. */
async function saveToFile<T>(path: string, fill: Fill<T>): Promise<T> {
  const existing = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (existing && !existing.isFile()) throw new TypeError(`${path} is not a regular file.`);
  const partial = join(dirname(path), `.quillgate.${randomUUID()}.part`);
  const file = await open(partial, 'wx', existing?.mode);
  try {
    const value = await fill((chunk) => file.appendFile(chunk));
    await file.sync();
    await file.close();
    await rename(partial, path);
    return value;
  } catch (error) {
    await file.close();
    await rm(partial, { force: true });
    throw error;
  }
}

/** The stream is ended on success, and destroyed on failure. */
async function saveToStream<T>(
  stream: NodeJS.WritableStream,
  signal: AbortSignal,
  fill: Fill<T>,
): Promise<T> {
  const through = new PassThrough();
  const piped = pipeline(through, stream, { signal });
  // A failure is thrown by the next write, or at the end.
  piped.catch(() => {});
  try {
    const value = await fill(async (chunk) => {
      if (through.destroyed) await piped;
      if (!through.write(chunk)) await once(through, 'drain', { signal });
    });
    through.end();
    await piped;
    return value;
  } catch (error) {
    through.destroy(error as Error);
    signal.throwIfAborted();
    throw error;
  }
}
