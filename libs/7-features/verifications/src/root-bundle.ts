import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { MIB } from '#data';
import { remembered } from '#pki';

/** A workspace's trusted roots in shared memory, so that a pass does not copy them to its thread. */
export interface RootBundle {
  id: string;
  bytes: Buffer;
  lengths: Uint32Array;
}

const opened = new LRUCache<string, Buffer[]>({ max: 1000, maxSize: 2 * MIB });

export const bundleRoots = remembered((roots: Buffer[]): RootBundle => {
  const joined = Buffer.concat(roots);
  const bytes = Buffer.from(new SharedArrayBuffer(joined.length));
  joined.copy(bytes);
  const lengths = Uint32Array.from(roots, ({ length }) => length);
  return { id: createHash('sha256').update(joined).digest('base64'), bytes, lengths };
});

/** Returns the same list for the same roots, so that they are parsed once. */
export function rootsOf({ id, bytes, lengths }: RootBundle): Buffer[] {
  let roots = opened.get(id);
  if (!roots) {
    let end = 0;
    roots = Array.from(lengths, (length) => Buffer.from(bytes.subarray(end, (end += length))));
    opened.set(id, roots, { size: bytes.length + 1 });
  }
  return roots;
}
