import type { PdfDocument } from '../document.js';
import { orDamage } from '../pdf-rejected.js';
import {
  dictOf,
  nameOf,
  PdfName,
  type PdfDict,
  type PdfRef,
  type PdfValue,
} from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';
import { isGroup, type FormField } from './form-fields.js';
import { someAnnotation } from './pages.js';
import { editForm } from './update-form.js';

/** Annotation flags. */
const READ_ONLY_AND_LOCKED = 64 | 128;

/** A widget that this revision has drawn. */
export interface Drawn {
  widget: PdfValue;
  page: PdfRef;
}

/**
 * With /NeedAppearances a viewer may redraw every field, which leaves a signature blank. But other
 * fields may need that flag to show their values. If any do, the flag stays, and a stamp annotation
 * repeats the drawing. Removing the flag or adding the stamp would harm an earlier signature.
 */
export function keepVisible(update: IncrementalUpdate, fields: FormField[], drawn: Drawn[]): void {
  const { document } = update;
  if (document.get(document.dict(document.catalog, 'AcroForm'), 'NeedAppearances') !== true) return;
  if (hasOnlySignatures(document, fields)) {
    editForm(update).delete('NeedAppearances');
    return;
  }
  for (const { widget, page } of drawn) {
    const model = update.editDict(widget);
    const stamp = dictOf({
      Type: new PdfName('Annot'),
      Subtype: new PdfName('Stamp'),
      F: Number(document.get(model, 'F')) | READ_ONLY_AND_LOCKED,
      P: page,
      Rect: model.get('Rect'),
      AP: model.get('AP'),
    });
    const edited = update.editDict(page);
    edited.set('Annots', [...document.array(edited, 'Annots'), update.add(stamp)]);
  }
}

/** Merging PDFs often leaves fields on the pages that the form no longer lists. */
function hasOnlySignatures(document: PdfDocument, fields: FormField[]): boolean {
  if (!fields.every((field) => field.type === 'Sig' || isGroup(field))) return false;
  const listed = new Set(fields.map(({ dict }) => dict));
  const isStray = (annotation: PdfDict): boolean =>
    !listed.has(annotation) && nameOf(document.get(annotation, 'Subtype')) === 'Widget';
  return orDamage(() => someAnnotation(document, isStray)) === false;
}
