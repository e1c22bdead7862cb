import { createHash } from 'node:crypto';
import type { FoundSignature } from '#pdf';
import { withKnownSha256 } from '#pki';

/**
 * Returns a function that gives what a signature covers, or nothing if its ranges are faulty. Sound
 * ranges start at the file's first byte, so one pass over the file gives the SHA-256 of them all,
 * and one copy of it serves them all. What the function gives is valid until its next call.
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

  const joined = Buffer.allocUnsafe(sound.length > 0 ? file.length : 0);
  /** So many of its first bytes are the file's. */
  let copied = 0;
  return (found) => {
    const digest = digests.get(found);
    if (!digest) return undefined;
    const [before, after] = partsOf(found) as [Buffer, Buffer];
    joined.set(before.subarray(copied), copied);
    copied = before.length;
    joined.set(after, copied);
    return withKnownSha256(joined.subarray(0, copied + after.length), digest);
  };
}
