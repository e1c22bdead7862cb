import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { type DocumentToSign, openFile } from '#client';
import { CommandError } from '../command-error.js';
import type { Terms } from './terms.js';

export const MIB = 1024 * 1024;
const MAX_DOCUMENT_MIB = 256;
/** A smaller file is read once and kept, which is faster than reading it again to send it. */
const MAX_KEPT_BYTES = MIB;

export interface Read {
  sha256: string;
  size: number;
  /** Absent if the hash is all that is sent. */
  content?: Buffer | Blob;
  /** Sent in place of `sha256`, if another digest algorithm was asked for. */
  hashed?: Pick<DocumentToSign, 'hash' | 'hashAlgorithm'>;
}

export async function readInput(path: string, { sendsContent, effective }: Terms): Promise<Read> {
  const { size } = await stat(path);
  if (size === 0) throw new Error('The file is empty.');
  if (!sendsContent) return { size, ...(await hashesOf(path, effective.digestAlgorithm)) };
  // Opened before it is hashed, so that the upload notices a change made meanwhile.
  const content = await openDocument(path, size);
  const sha256 =
    content instanceof Blob
      ? await sha256OfFile(path)
      : createHash('sha256').update(content).digest('hex');
  return { content, size, sha256 };
}

export async function openPath(path: string): Promise<Buffer | Blob> {
  const stats = await stat(path);
  if (stats.isDirectory()) throw new CommandError(`${path} is a folder, not a file.`);
  return openDocument(path, stats.size);
}

/** A large file stays on disk until it is sent. A pipe has no size, and is read whole. */
async function openDocument(path: string, size: number): Promise<Buffer | Blob> {
  if (size > MAX_DOCUMENT_MIB * MIB) {
    throw new CommandError(`The file is over the limit of ${MAX_DOCUMENT_MIB} MiB.`);
  }
  return size > MAX_KEPT_BYTES ? openFile(path) : readFile(path);
}

async function hashesOf(
  path: string,
  hashAlgorithm: DocumentToSign['hashAlgorithm'] = 'SHA-256',
): Promise<Pick<Read, 'sha256' | 'hashed'>> {
  if (hashAlgorithm === 'SHA-256') return { sha256: await sha256OfFile(path) };
  const hash = createHash(hashAlgorithm.replace('-', ''));
  const sha256 = await sha256OfFile(path, hash);
  return { sha256, hashed: { hash: hash.digest('hex'), hashAlgorithm } };
}

/** @param other Also gets the file's bytes. */
export async function sha256OfFile(path: string, other?: Hash): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path)) {
    hash.update(chunk as Buffer);
    other?.update(chunk as Buffer);
  }
  return hash.digest('hex');
}
