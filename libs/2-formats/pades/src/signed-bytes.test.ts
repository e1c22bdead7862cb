import { createHash, randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import type { FoundSignature } from '#pdf';
import { hashWith, Oid } from '#pki';
import { signedBytesIn } from './signed-bytes.js';

const file = randomBytes(1000);
/** Where each signature's gap starts and ends, and where its revision ends. */
const SIGNATURES = [
  [10, 50, 400],
  [450, 500, 520],
  [700, 990, 1000],
] as const;

it('gives the bytes and digest of each signature, in whatever order they are asked for', () => {
  const found = SIGNATURES.map(([gap, start, end]) => ({
    byteRanges: [
      { start: 0, length: gap },
      { start, length: end - start },
    ],
  })) as FoundSignature[];
  const signedBytesOf = signedBytesIn(file, found);
  for (const index of [2, 1, 0, 2, 0, 1, 1, 2]) {
    const [gap, start, end] = SIGNATURES[index]!;
    const expected = Buffer.concat([file.subarray(0, gap), file.subarray(start, end)]);
    const signed = signedBytesOf(found[index]!)!;
    expect(signed).toEqual(expected);
    expect(hashWith(Oid.sha256, signed)).toEqual(createHash('sha256').update(expected).digest());
  }
});
