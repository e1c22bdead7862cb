/// <reference lib="es2024.arraybuffer" />
// Direct I/O moves whole blocks of the disk, to and from memory that starts at a page. These
// functions fit any range of a segment to that.
import type { FileHandle } from 'node:fs/promises';
import { STORED_SEGMENT_BYTES } from '../content/encoding.js';

const BLOCK_BYTES = 4096;
/** In a file, each segment starts at a block, and zeros fill its last one. */
export const PADDED_SEGMENT_BYTES = roundUp(STORED_SEGMENT_BYTES);
/** As many as Node has threads for files. */
const MOST_SPARE = 4;

const spare: Buffer[] = [];

/** @param position The start of a block. */
export function writeBlocks(file: FileHandle, position: number, bytes: Buffer): Promise<void> {
  return withPages(async (pages) => {
    const length = roundUp(bytes.length);
    pages.fill(0, bytes.copy(pages), length);
    // A disk that is nearly full takes a part of the bytes, and refuses only the next write.
    for (let done = 0; done < length;) {
      done += (await file.write(pages, done, length - done, position + done)).bytesWritten;
    }
  });
}

/** Answers a new buffer, which is too short if the file is. */
export function readBlocks(file: FileHandle, position: number, length: number): Promise<Buffer> {
  return withPages(async (pages) => {
    const start = position % BLOCK_BYTES;
    const [from, end] = [position - start, start + length];
    let done = 0;
    // A FUSE or network file system may answer with some of the blocks. A part of one ends the file.
    do {
      const { bytesRead } = await file.read(pages, done, roundUp(end) - done, from + done);
      if (bytesRead === 0) break;
      done += bytesRead;
    } while (done < end && done % BLOCK_BYTES === 0);
    return Buffer.from(pages.subarray(start, Math.min(end, done)));
  });
}

async function withPages<Result>(use: (pages: Buffer) => Promise<Result>): Promise<Result> {
  const size = PADDED_SEGMENT_BYTES;
  // V8 gives a resizable buffer pages of its own.
  const pages = spare.pop() ?? Buffer.from(new ArrayBuffer(size, { maxByteLength: size }), 0, size);
  try {
    return await use(pages);
  } finally {
    if (spare.length < MOST_SPARE) spare.push(pages);
  }
}

function roundUp(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}
