import { PdfDocument } from '../document.js';
import { orDamage } from '../pdf-rejected.js';
import { listFormFields } from '../signing/form-fields.js';

/** Any character of a name may be written as `#` and its code. */
const BYTE_RANGE = /\/(B|#42)(y|#79)(t|#74)(e|#65)(R|#52)(a|#61)(n|#6[eE])(g|#67)(e|#65)/;

/** Whether the key that every signature has stands anywhere, even in an object that is lost. */
export function hasByteRange(file: Buffer): boolean {
  return BYTE_RANGE.test(file.toString('latin1'));
}

/** Whether a damaged file can be repaired, as for signing, and has no trace of a signature. */
export function isUnsignedOnceRepaired(file: Buffer, password: string): boolean {
  if (hasByteRange(file)) return false;
  const isUnsigned = orDamage(() => {
    // The search above cannot see into object streams.
    const document = new PdfDocument(file, { password });
    const isCertified = document.dict(document.catalog, 'Perms')?.has('DocMDP');
    return !isCertified && !listFormFields(document).some((field) => field.signature);
  });
  return isUnsigned === true;
}
