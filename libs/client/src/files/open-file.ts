import { constants, openAsBlob } from 'node:fs';
import { access, stat } from 'node:fs/promises';
import { basename } from 'node:path';

/** A named `File` that is read from disk only while it is sent, and must not change until then. */
export async function openFile(path: string): Promise<File> {
  // `openAsBlob` gives no cause when it fails, and takes a pipe for an empty file.
  await access(path, constants.R_OK);
  const stats = await stat(path);
  if (!stats.isFile()) throw new TypeError(`${path} is not a regular file.`);
  // Node 20 would cut the file's size to 32 bits, and send only its start.
  if (stats.size >= 2 ** 32) throw new RangeError(`${path} is too large to send.`);
  return new File([await openAsBlob(path)], basename(path));
}
