import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import type { Terms } from './terms.js';

export const MIB = 1024 * 1024;
export const MAX_DOCUMENT_MIB = 64;

export interface Read {
  sha256: string;
  /** Only for a PDF. For a detached signature, the hash is all that is sent. */
  content?: Buffer;
}

export async function readInput(path: string, { format }: Terms): Promise<Read> {
  if (format !== 'pades') {
    assertSize((await stat(path)).size, Infinity);
    return { sha256: await sha256OfFile(path) };
  }
  assertSize((await stat(path)).size, MAX_DOCUMENT_MIB);
  const content = await readFile(path);
  return { content, sha256: createHash('sha256').update(content).digest('hex') };
}

export async function sha256OfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

function assertSize(bytes: number, maxMib: number): void {
  if (bytes === 0) throw new Error('The file is empty.');
  if (bytes > maxMib * MIB) throw new Error(`The file is over the limit of ${maxMib} MiB.`);
}
