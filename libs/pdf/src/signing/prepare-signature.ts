import type { PdfDocument } from '../document.js';
import { PdfPlaceholder, type PdfDict } from '../syntax/values.js';
import { IncrementalUpdate } from '../update/incremental-update.js';
import { addSignatureField } from './add-signature-field.js';

const BYTE_RANGE_WIDTH = '[0 9999999999 9999999999 9999999999]'.length;

export interface PreparedSignature {
  /** What the signature covers, in order. These are views, not copies. */
  readonly signedParts: readonly Buffer[];
  /** Puts in the signature's value, and answers the bytes to append to the file. */
  complete(contents: Buffer): Buffer;
}

/** Writes a revision with a signature of these entries, and room for `maxSize` bytes of value. */
export function prepareSignature(
  document: PdfDocument,
  entries: PdfDict,
  maxSize: number,
): PreparedSignature {
  const byteRange = new PdfPlaceholder(BYTE_RANGE_WIDTH);
  const hole = new PdfPlaceholder(2 * maxSize + '<>'.length);
  const update = new IncrementalUpdate(document);
  addSignatureField(update, new Map(entries).set('ByteRange', byteRange).set('Contents', hole));
  const writer = update.write();

  const { file } = document;
  const tail = writer.toBuffer();
  const start = writer.offsetOf(hole);
  const end = start + hole.width;
  // Unlike cross-references, a byte range counts whatever comes before the header.
  const ranges = [0, file.length + start, file.length + end, tail.length - end];
  tail.write(`[${ranges.join(' ')}]`, writer.offsetOf(byteRange), 'latin1');

  return {
    signedParts: [file, tail.subarray(0, start), tail.subarray(end)],
    complete(contents) {
      if (contents.length > maxSize) {
        throw new RangeError(`A signature of ${contents.length} bytes does not fit in ${maxSize}.`);
      }
      tail.write(`<${contents.toString('hex').padEnd(2 * maxSize, '0')}>`, start, 'latin1');
      return tail;
    },
  };
}
