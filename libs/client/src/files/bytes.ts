import { FileUnreadable } from '../errors.js';

/** Small enough to show progress on a slow link. A multiple of 3, so that base64 joins up. */
const PIECE_BYTES = 48 * 1024;
const READ_BYTES = 16 * PIECE_BYTES;

export type Binary = Uint8Array | ArrayBuffer | Blob;

export function isBytes(value: unknown): value is Binary {
  return value instanceof Uint8Array || value instanceof ArrayBuffer || value instanceof Blob;
}

export function sizeOf(source: Binary): number {
  return source instanceof Blob ? source.size : source.byteLength;
}

/** Reads a Blob only as fast as its pieces are taken. Other bytes are not copied. */
export async function* piecesOf(source: Binary): AsyncGenerator<Buffer> {
  for (let at = 0; at < sizeOf(source); at += READ_BYTES) {
    const part = await read(source, at, Math.min(READ_BYTES, sizeOf(source) - at));
    for (let from = 0; from < part.length; from += PIECE_BYTES) {
      yield part.subarray(from, from + PIECE_BYTES);
    }
  }
}

async function read(source: Binary, at: number, length: number): Promise<Buffer> {
  if (source instanceof ArrayBuffer) return Buffer.from(source, at, length);
  if (source instanceof Uint8Array)
    return Buffer.from(source.buffer, source.byteOffset + at, length);
  try {
    // Not `stream()`: on Node 20, one that is cancelled leaves its file open.
    return Buffer.from(await source.slice(at, at + length).arrayBuffer());
  } catch (cause) {
    throw new FileUnreadable(source, cause);
  }
}
