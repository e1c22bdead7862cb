import { createHash } from 'node:crypto';
import type { FoundSignature } from '#pdf';
import { withKnownSha256 } from '#pki';

/**
 * Returns a function that gives what a signature covers, or nothing if its ranges are faulty. Sound
 * ranges start at the file's first byte, so one pass over the file gives the SHA-256 of them all.
 */
export function signedBytesIn(
  file: Buffer,
  signatures: FoundSignature[],
): (found: FoundSignature) => Buffer | undefined {
  const partsOf = ({ byteRanges }: FoundSignature): Buffer[] =>
    byteRanges.map(({ start, length }) => file.subarray(start, start + length));
  const sound = signatures
    .filter(({ byteRangeFault }) => !byteRangeFault)
    .sort((a, b) => a.byteRanges[0]!.length - b.byteRanges[0]!.length);

  const digests = new Map<FoundSignature, Buffer>();
  const hash = createHash('sha256');
  let hashed = 0;
  for (const found of sound) {
    const [before, after] = partsOf(found) as [Buffer, Buffer];
    hash.update(before.subarray(hashed));
    hashed = before.length;
    digests.set(found, hash.copy().update(after).digest());
  }
  return (found) => {
    const digest = digests.get(found);
    return digest && withKnownSha256(Buffer.concat(partsOf(found)), digest);
  };
}
