import {
  dictOf,
  isCount,
  PdfName,
  PdfRef,
  PdfStream,
  PdfString,
  type PdfDict,
} from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';
import { checkEarlierSignatures } from './earlier-signatures.js';
import { findFirstPage } from './first-page.js';
import { listFormFields } from './form-fields.js';

/** Annotation flags. PDF/A requires Print. */
const PRINT_AND_LOCKED = 4 | 128;
const SIGNATURES_EXIST_AND_APPEND_ONLY = 1 | 2;
const NO_AREA = [0, 0, 0, 0];

/** Adds an invisible field that holds `signature`, on the first page, under an unused name. */
export function addSignatureField(update: IncrementalUpdate, signature: PdfDict): void {
  const { document } = update;
  const fields = listFormFields(document);
  const lockedNames = checkEarlierSignatures(document, fields);
  const name = unusedName(new Set([...fields.map(({ rootName }) => rootName), ...lockedNames]));
  const page = findFirstPage(document);
  const annotations = document.array(page.dict, 'Annots');

  const field = update.add(
    dictOf({
      Type: new PdfName('Annot'),
      Subtype: new PdfName('Widget'),
      FT: new PdfName('Sig'),
      T: new PdfString(Buffer.from(name), 'literal'),
      V: update.add(signature),
      F: PRINT_AND_LOCKED,
      P: page.ref,
      Rect: NO_AREA,
      // PDF/A-1 requires an appearance even of a field that shows nothing.
      AP: dictOf({ N: update.add(emptyAppearance()) }),
    }),
  );
  // The page gets an array of its own, since other pages may share an indirect one.
  update.editDict(page.ref).set('Annots', [...annotations, field]);
  addToForm(update, field);
}

/** Rewrites as few objects as it can: validators inspect each for the earlier signatures' sake. */
function addToForm(update: IncrementalUpdate, field: PdfRef): void {
  const { document } = update;
  const form = document.dict(document.catalog, 'AcroForm');
  const changes: PdfDict = new Map();

  const fields = form?.get('Fields');
  if (fields instanceof PdfRef && document.resolve(fields)) update.editArray(fields).push(field);
  else changes.set('Fields', [...document.array(form, 'Fields'), field]);

  const flags = document.get(form, 'SigFlags');
  const newFlags = (isCount(flags) ? flags : 0) | SIGNATURES_EXIST_AND_APPEND_ONLY;
  if (newFlags !== flags) changes.set('SigFlags', newFlags);
  if (changes.size === 0) return;

  const formRef = document.catalog.get('AcroForm');
  if (form && formRef instanceof PdfRef) {
    const edited = update.editDict(formRef);
    for (const [key, value] of changes) edited.set(key, value);
  } else {
    const catalog = update.editDict(document.trailer.get('Root'));
    catalog.set('AcroForm', form ? new Map([...form, ...changes]) : update.add(changes));
  }
}

function unusedName(taken: Set<string | undefined>): string {
  let number = 1;
  while (taken.has(`Signature${number}`)) number++;
  return `Signature${number}`;
}

function emptyAppearance(): PdfStream {
  const dict = dictOf({
    Type: new PdfName('XObject'),
    Subtype: new PdfName('Form'),
    BBox: NO_AREA,
    Resources: new Map(),
  });
  return new PdfStream(dict, () => Buffer.alloc(0));
}
