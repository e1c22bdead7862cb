import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { openFile } from '#client';
import { CommandError } from '../command-error.js';
import type { Terms } from './terms.js';

export const MIB = 1024 * 1024;
const MAX_DOCUMENT_MIB = 256;
/** A smaller file is read once and kept, which is faster than reading it again to send it. */
const MAX_KEPT_BYTES = MIB;

export interface Read {
  sha256: string;
  size: number;
  /** Only for a PDF. For a detached signature, the hash is all that is sent. */
  content?: Buffer | Blob;
}

export async function readInput(path: string, { format }: Terms): Promise<Read> {
  const { size } = await stat(path);
  if (size === 0) throw new Error('The file is empty.');
  if (format !== 'pades') return { size, sha256: await sha256OfFile(path) };
  // Opened before it is hashed, so that the upload notices a change made meanwhile.
  const content = await openDocument(path, size);
  const sha256 =
    content instanceof Blob
      ? await sha256OfFile(path)
      : createHash('sha256').update(content).digest('hex');
  return { content, size, sha256 };
}

/** A large file stays on disk until it is sent. A pipe has no size, and is read whole. */
export async function openDocument(path: string, size: number): Promise<Buffer | Blob> {
  if (size > MAX_DOCUMENT_MIB * MIB) {
    throw new CommandError(`The file is over the limit of ${MAX_DOCUMENT_MIB} MiB.`);
  }
  return size > MAX_KEPT_BYTES ? openFile(path) : readFile(path);
}

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}
