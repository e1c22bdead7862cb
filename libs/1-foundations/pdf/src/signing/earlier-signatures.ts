import type { PdfDocument } from '../document.js';
import { damaged } from '../pdf-rejected.js';
import { skipsHexString } from '../repair/may-be-signed.js';
import { numberOf, type PdfDict } from '../syntax/values.js';
import { readLock, readTransforms, type FieldLock } from './field-lock.js';
import type { FormField } from './form-fields.js';

/** What the signatures and document timestamps in a document demand of later revisions. */
export interface EarlierSignatures {
  exist: boolean;
  /** The strictest /P of a certification. Infinite if there is none. */
  certified: number;
  locks: FieldLock[];
}

export function readEarlierSignatures(
  document: PdfDocument,
  fields: FormField[],
): EarlierSignatures {
  const earlier: EarlierSignatures = { exist: false, certified: Infinity, locks: [] };

  function read(signature: PdfDict): void {
    earlier.exist = true;
    checkByteRange(document, signature);
    const references = document.array(signature, 'Reference').map(document.resolve);
    const { certified, locks } = readTransforms(
      document,
      references.filter((it) => it instanceof Map),
    );
    earlier.certified = Math.min(earlier.certified, certified);
    for (const lock of locks) earlier.locks.push(lock);
  }

  const certification = document.dict(document.dict(document.catalog, 'Perms'), 'DocMDP');
  if (certification) read(certification);
  for (const { dict, signature } of fields) {
    if (!signature) continue;
    read(signature);
    const lock = document.dict(dict, 'Lock');
    if (lock) earlier.locks.push(readLock(document, lock));
  }
  return earlier;
}

/** A signature that was already broken by saving the file again needs no protection. */
function checkByteRange(document: PdfDocument, signature: PdfDict): void {
  const range = document.array(signature, 'ByteRange').slice(-3).map(document.resolve);
  const [gapStart = 0, gapEnd = 0, length = 0] = range.map(numberOf);
  const { file } = document;
  if (gapEnd + length > file.length && skipsHexString(file, gapStart, gapEnd)) {
    throw damaged('an earlier signature covers bytes past the end of the file');
  }
}
