import { orDamage, PdfRejected } from '../pdf-rejected.js';
import { decodeHex } from '../syntax/strings.js';
import { isCount, type PdfValue } from '../syntax/values.js';
import type { ByteRange } from './found-signature.js';

/**
 * `end` is where the revision that added the signature ends, without and with trailing white space.
 */
export function checkByteRanges(
  file: Buffer,
  values: PdfValue[],
  contents: Buffer,
  end: { least: number; most: number },
): { byteRanges: ByteRange[]; byteRangeFault?: string } {
  if (values.length !== 4 || !values.every(isCount)) {
    return { byteRanges: [], byteRangeFault: 'The ByteRange is not four whole numbers.' };
  }
  const [start = 0, length = 0, secondStart = 0, secondLength = 0] = values;
  const signedEnd = secondStart + secondLength;
  if (Math.max(start + length, signedEnd) > file.length) {
    return { byteRanges: [], byteRangeFault: 'The ByteRange reaches past the end of the file.' };
  }
  const byteRanges = [
    { start, length },
    { start: secondStart, length: secondLength },
  ];
  const faulty = (fault: string): ReturnType<typeof checkByteRanges> => ({
    byteRanges,
    byteRangeFault: `The ByteRange ${fault}.`,
  });
  if (start !== 0) return faulty('does not start at the first byte of the file');
  if (signedEnd < end.least || signedEnd > end.most) {
    return faulty("does not end where the signature's revision ends");
  }
  const isExact = spells(file.subarray(length, secondStart), contents);
  return isExact ? { byteRanges } : faulty("does not skip exactly the signature's value");
}

/**
 * A gap of only hexadecimal digits cannot hide anything. Nor can it be a mere copy of /Contents:
 * the real /Contents would then be signed, so the signature would have to sign itself.
 */
function spells(gap: Buffer, contents: Buffer): boolean {
  // Room for white space, which a few writers put between the digits.
  if (contents.length === 0 || gap.length > 4 * contents.length) return false;
  if (gap.at(0) !== 0x3c || gap.at(-1) !== 0x3e) return false;
  const bytes = orDamage(() => decodeHex(gap.subarray(1, -1)));
  return !(bytes instanceof PdfRejected) && bytes.equals(contents);
}
