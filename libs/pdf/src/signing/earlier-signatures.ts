import type { PdfDocument } from '../document.js';
import { damaged } from '../pdf-rejected.js';
import { nameOf, numberOf, type PdfDict } from '../syntax/values.js';
import { PERMITS, readLock, readPermits, type FieldLock } from './field-lock.js';
import type { FormField } from './form-fields.js';

/** What the signatures and document timestamps in a document demand of later revisions. */
export interface EarlierSignatures {
  exist: boolean;
  /** The strictest /P of a certification. */
  certified: number | undefined;
  locks: FieldLock[];
}

export function readEarlierSignatures(
  document: PdfDocument,
  fields: FormField[],
): EarlierSignatures {
  const earlier: EarlierSignatures = { exist: false, certified: undefined, locks: [] };

  function read(signature: PdfDict): void {
    earlier.exist = true;
    checkByteRange(document, signature);
    for (const reference of document.array(signature, 'Reference').map(document.resolve)) {
      if (!(reference instanceof Map)) continue;
      const method = nameOf(document.get(reference, 'TransformMethod'));
      const parameters = document.dict(reference, 'TransformParams');
      if (method === 'FieldMDP' && parameters) earlier.locks.push(readLock(document, parameters));
      if (method === 'DocMDP') {
        const permits = readPermits(document, parameters) ?? PERMITS['form-filling'];
        earlier.certified = Math.min(permits, earlier.certified ?? permits);
      }
    }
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

function checkByteRange(document: PdfDocument, signature: PdfDict): void {
  const [start, length] = document.array(signature, 'ByteRange').slice(-2).map(document.resolve);
  if ((numberOf(start) ?? 0) + (numberOf(length) ?? 0) > document.file.length) {
    throw damaged('an earlier signature covers bytes past the end of the file');
  }
}
