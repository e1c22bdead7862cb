import { dictOf, PdfName, type PdfRef, type PdfValue } from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';
import { isGroup, type FormField } from './form-fields.js';
import { editForm } from './update-form.js';

/** Annotation flags. */
const READ_ONLY_AND_LOCKED = 64 | 128;

/** A widget that this revision has drawn. */
export interface Drawn {
  widget: PdfValue;
  page: PdfRef;
}

/**
 * Under /NeedAppearances a viewer may redraw every field, and a signature then comes out blank.
 * Other fields may show their values only by that flag. Where there are any, it stays, and a stamp
 * repeats the drawing. Either change would harm an earlier signature.
 */
export function keepVisible(update: IncrementalUpdate, fields: FormField[], drawn: Drawn[]): void {
  const { document } = update;
  if (document.get(document.dict(document.catalog, 'AcroForm'), 'NeedAppearances') !== true) return;
  if (fields.every((field) => field.type === 'Sig' || isGroup(field))) {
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
