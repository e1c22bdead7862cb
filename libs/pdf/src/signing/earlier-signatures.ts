import type { PdfDocument } from '../document.js';
import { damaged, PdfRejected } from '../pdf-rejected.js';
import { nameOf, numberOf, type PdfDict } from '../syntax/values.js';
import { readFieldName, type FormField } from './form-fields.js';

/** The value of /P, in a certification or a lock, that permits no change at all. */
const NO_CHANGES = 1;

/**
 * Refuses a document in which a new signature field would break an earlier signature.
 * Answers the field names that those signatures lock.
 */
export function checkEarlierSignatures(document: PdfDocument, fields: FormField[]): string[] {
  const certification = document.dict(document.dict(document.catalog, 'Perms'), 'DocMDP');
  const locks = certification ? checkSignature(document, certification) : [];
  for (const { dict, signature } of fields) {
    if (!signature) continue;
    for (const lock of checkSignature(document, signature)) locks.push(lock);
    const lock = document.dict(dict, 'Lock');
    if (lock) locks.push(lock);
  }
  return locks.flatMap((lock) => checkLock(document, lock));
}

/** Answers the field locks that the signature states. */
function checkSignature(document: PdfDocument, signature: PdfDict): PdfDict[] {
  const [start, length] = document.array(signature, 'ByteRange').slice(-2).map(document.resolve);
  if ((numberOf(start) ?? 0) + (numberOf(length) ?? 0) > document.file.length) {
    throw damaged('an earlier signature covers bytes past the end of the file');
  }
  return document.array(signature, 'Reference').flatMap((item) => {
    const reference = document.resolve(item);
    if (!(reference instanceof Map)) return [];
    const method = nameOf(document.get(reference, 'TransformMethod'));
    const parameters = document.dict(reference, 'TransformParams');
    if (method === 'DocMDP' && numberOf(document.get(parameters, 'P')) === NO_CHANGES) {
      throw forbidden('it is certified with no changes allowed');
    }
    return method === 'FieldMDP' && parameters ? [parameters] : [];
  });
}

function checkLock(document: PdfDocument, lock: PdfDict): string[] {
  if (numberOf(document.get(lock, 'P')) === NO_CHANGES) {
    throw forbidden('an earlier signature locked it against all changes');
  }
  // The European Commission's DSS, for one, holds that these cover fields made later too.
  const action = nameOf(document.get(lock, 'Action'));
  if (action === 'All' || action === 'Exclude') {
    throw forbidden('an earlier signature locked its form against new fields');
  }
  return document.array(lock, 'Fields').flatMap((name) => readFieldName(document, name) ?? []);
}

function forbidden(cause: string): PdfRejected {
  return new PdfRejected('changes-forbidden', `The PDF cannot take another signature: ${cause}.`);
}
