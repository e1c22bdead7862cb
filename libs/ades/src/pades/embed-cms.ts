import type { PreparedSignature } from '#pdf';

/** Answers the finished tail, as a copy: the signed file is the document followed by it. */
export function embedCms(prepared: PreparedSignature, cms: Buffer): Buffer {
  const digits = prepared.contentsLength - '<>'.length;
  if (2 * cms.length > digits) {
    throw new RangeError(`A signature of ${cms.length} bytes does not fit in ${digits / 2}.`);
  }
  const tail = Buffer.from(prepared.tail);
  tail.write(`<${cms.toString('hex').padEnd(digits, '0')}>`, prepared.contentsOffset, 'latin1');
  return tail;
}
