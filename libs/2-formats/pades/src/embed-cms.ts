import type { PreparedSignature } from '#pdf';

/** The parts of the tail that its signature covers, after all of the file. */
export function coveredParts({
  tail,
  contentsOffset,
  contentsLength,
}: PreparedSignature): Buffer[] {
  return [tail.subarray(0, contentsOffset), tail.subarray(contentsOffset + contentsLength)];
}

/** Returns the finished tail, as a copy: the signed file is the document followed by it. */
export function embedCms(prepared: PreparedSignature, cms: Buffer): Buffer {
  const digits = prepared.contentsLength - '<>'.length;
  if (2 * cms.length > digits) {
    throw new RangeError(`A signature of ${cms.length} bytes does not fit in ${digits / 2}.`);
  }
  const start = prepared.contentsOffset;
  const tail = Buffer.from(prepared.tail).fill('0', start + 1, start + 1 + digits);
  tail.write('<', start);
  tail.write(cms.toString('hex'), start + 1, 'latin1');
  tail.write('>', start + 1 + digits);
  return tail;
}
