import { decimal } from '../appearance/graphics-syntax.js';
import { PdfRejected } from '../pdf-rejected.js';
import { textString } from '../syntax/text.js';
import { dictOf, PdfName, PdfRef, PdfString, type PdfDict } from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';
import type { NewField } from './choose-field.js';
import { invisibleWidget, type WidgetEntries } from './invisible-widget.js';
import { readGeometry, toFrame, toPageBox } from './page-geometry.js';
import { findPage, type Page } from './pages.js';
import { prepareSignatureDrawing } from './signature-drawing.js';
import type { SignaturePlan } from './signature-plan.js';
import { addTopField } from './update-form.js';

/** Annotation flags. PDF/A requires Print. */
const PRINT_AND_LOCKED = 4 | 128;

export interface Created {
  signature: PdfRef;
  widget: PdfRef;
  page: PdfRef;
}

/** The field is invisible unless the plan has an appearance. */
export function createSignatureField(
  update: IncrementalUpdate,
  place: NewField,
  signature: PdfDict,
  plan: SignaturePlan,
): Created {
  const page = findPage(update.document, plan.appearance?.page ?? 1);
  return createField(update, place, signature, page, () => ({
    TU: textString('Digital signature'),
    ...(plan.appearance ? visibleEntries(update, page, plan) : invisibleWidget(update)),
  }));
}

/** Adds a field that holds `signature` and is its own widget. /TU is what a screen reader says. */
export function createField(
  update: IncrementalUpdate,
  place: NewField,
  signature: PdfDict,
  page: Page,
  entries: () => WidgetEntries,
): Created {
  const { document } = update;
  const annotations = document.array(page.dict, 'Annots');
  // Added last, so that new objects avoid every number that the objects read so far refer to.
  const value = update.add(signature);
  const widget = update.add(
    dictOf({
      Type: new PdfName('Annot'),
      Subtype: new PdfName('Widget'),
      FT: new PdfName('Sig'),
      V: value,
      F: PRINT_AND_LOCKED,
      P: page.ref,
      ...entries(),
    }),
  );
  // The page gets an array of its own, since other pages may share an indirect one.
  update.editDict(page.ref).set('Annots', [...annotations, widget]);
  addToTree(update, place, widget);
  return { signature: value, widget, page: page.ref };
}

function visibleEntries(update: IncrementalUpdate, page: Page, plan: SignaturePlan): WidgetEntries {
  const { x, y, width, height } = plan.appearance ?? {};
  if (x === undefined || y === undefined || width === undefined || height === undefined) {
    throw new PdfRejected(
      'position-required',
      "The PDF has no such field to fill, and a new one needs the appearance's x, y, width and height.",
    );
  }
  const geometry = readGeometry(update.document, page);
  const { rotation, pointsPerUnit } = geometry;
  const box = toPageBox(geometry, { x, y, width, height });
  const draw = prepareSignatureDrawing(update, plan);
  return {
    Rect: [box.x, box.y, box.x + box.width, box.y + box.height].map(decimal),
    MK: rotation === 0 ? undefined : dictOf({ R: rotation }),
    AP: dictOf({ N: draw(toFrame(box, rotation, pointsPerUnit)) }),
  };
}

/** Names the field and its new groups, from the bottom up. */
function addToTree(update: IncrementalUpdate, { parent, path }: NewField, field: PdfRef): void {
  let node = field;
  path.toReversed().forEach((name, height) => {
    if (height > 0) {
      const group = update.add(dictOf({ Kids: [node] }));
      update.editDict(node).set('Parent', group);
      node = group;
    }
    update.editDict(node).set('T', new PdfString(textString(name).bytes, 'literal'));
  });
  if (!parent) return addTopField(update, node);
  update.editDict(node).set('Parent', parent.ref);
  const kids = parent.dict.get('Kids');
  if (kids instanceof PdfRef && update.document.resolve(kids)) update.editArray(kids).push(node);
  else
    update.editDict(parent.ref).set('Kids', [...update.document.array(parent.dict, 'Kids'), node]);
}
