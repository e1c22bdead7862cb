import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';

export const KIB = 2 ** 10;
export const MIB = 2 ** 20;

export function* slicesOf(bytes: Buffer): Generator<Buffer> {
  for (let offset = 0; offset < bytes.length; offset += MIB)
    yield bytes.subarray(offset, offset + MIB);
}

/** Passes the bytes on one slice at a time, and yields to the event loop between slices. */
export async function forEachSlice(
  bytes: Buffer,
  take: (slice: Buffer, offset: number) => void,
): Promise<void> {
  for (let offset = 0; offset < bytes.length; offset += MIB) {
    if (offset > 0) await setImmediate();
    take(bytes.subarray(offset, offset + MIB), offset);
  }
}

/**
 * Joins slices of a known total size into one buffer. A single slice is not copied. Several are
 * copied as they arrive.
 */
export async function joinSlices(slices: AsyncIterable<Buffer>, size: number): Promise<Buffer> {
  let whole: Buffer | undefined;
  let offset = 0;
  for await (const slice of slices) {
    if (slice.length === size) whole = slice;
    else offset += slice.copy((whole ??= Buffer.allocUnsafe(size)), offset);
  }
  if (whole?.length !== size || (offset > 0 && offset < size)) {
    throw new RangeError(`Content is shorter than the ${size} bytes on record.`);
  }
  return whole;
}

export async function sha256(...parts: Buffer[]): Promise<Buffer<ArrayBuffer>> {
  const hash = createHash('sha256');
  for (const part of parts) await forEachSlice(part, (slice) => hash.update(slice));
  return hash.digest();
}
