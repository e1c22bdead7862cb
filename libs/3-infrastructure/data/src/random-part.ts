import { randomBytes } from 'node:crypto';

const POOL_BYTES = 4096;
let pool = Buffer.alloc(0);

/** Like `randomBytes`, for a key or a salt. Each call of that costs as much as filling the pool. */
export function randomPart(length: number): Buffer {
  if (pool.length < length) pool = randomBytes(Math.max(POOL_BYTES, length));
  const part = pool.subarray(0, length);
  pool = pool.subarray(length);
  return part;
}
