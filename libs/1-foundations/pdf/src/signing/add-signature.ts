import type { PdfDocument } from '../document.js';
import { PdfRejected } from '../pdf-rejected.js';
import { textString } from '../syntax/text.js';
import { dictOf, PdfName, type PdfDict, type PdfRef } from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';
import { checkPermitted } from './check-permitted.js';
import { findEmptyField, planNewField, unusedName } from './choose-field.js';
import { createField, createSignatureField } from './create-field.js';
import { checkNotDynamic } from './dynamic-form.js';
import { readEarlierSignatures } from './earlier-signatures.js';
import { lockParameters, PERMITS, readPermits } from './field-lock.js';
import { fillField } from './fill-field.js';
import { listFormFields } from './form-fields.js';
import { timestampWidget } from './invisible-widget.js';
import { keepVisible, type Drawn } from './keep-visible.js';
import { findPage } from './pages.js';
import { checkSeedValues } from './seed-values.js';
import type { SignaturePlan } from './signature-plan.js';
import { tagWidget } from './tag-widget.js';
import { markSigned } from './update-form.js';

/** Puts the signature dictionary in the field that the plan names, or in a new one. */
export function addSignature(update: IncrementalUpdate, dict: PdfDict, plan: SignaturePlan): void {
  const { document } = update;
  const fields = listFormFields(document);
  const earlier = readEarlierSignatures(document, fields);
  const name = plan.fieldName ?? unusedName(fields, earlier.locks);
  const field = findEmptyField(fields, name);
  const change = field ? 'fill' : plan.appearance ? 'add-visible' : 'add-invisible';
  if (plan.certify && earlier.exist) {
    throw new PdfRejected(
      'already-signed',
      'The PDF is already signed, and only the first signature can certify it.',
    );
  }
  checkPermitted(change, name, document.permissions, earlier);
  if (plan.appearance) checkNotDynamic(document);

  const lock = document.dict(field?.dict, 'Lock');
  const permits = Math.min(
    plan.certify ? PERMITS[plan.certify] : Infinity,
    readPermits(document, lock) ?? Infinity,
  );
  const seed = document.dict(field?.dict, 'SV');
  if (seed) checkSeedValues(document, seed, plan, permits === PERMITS['no-changes']);

  const references: PdfDict[] = [];
  if (plan.certify) references.push(reference(document, 'DocMDP', dictOf({ P: permits })));
  if (lock) references.push(reference(document, 'FieldMDP', lockParameters(document, lock)));
  if (references.length > 0) dict.set('Reference', references);

  let signature: PdfRef;
  let drawn: Drawn[];
  if (field) ({ signature, drawn } = fillField(update, field, dict, plan, earlier.exist));
  else {
    const created = createSignatureField(update, planNewField(fields, name), dict, plan);
    // Validators take a changed structure tree for tampering.
    if (!earlier.exist) tagWidget(update, created.widget, created.page);
    signature = created.signature;
    drawn = plan.appearance ? [created] : [];
  }
  if (!earlier.exist) {
    markSigned(update);
    keepVisible(update, fields, drawn);
  }
  if (plan.certify) {
    const perms = new Map(document.dict(document.catalog, 'Perms')).set('DocMDP', signature);
    update.editDict(document.trailer.get('Root')).set('Perms', perms);
  }
}

/** A timestamp changes nothing, so no certification, lock or permission forbids it. */
export function addDocumentTimestamp(update: IncrementalUpdate, dict: PdfDict): void {
  const { document } = update;
  const fields = listFormFields(document);
  const earlier = readEarlierSignatures(document, fields);
  const place = planNewField(fields, unusedName(fields, earlier.locks));
  const entries = { TU: textString('Document timestamp'), ...timestampWidget(document, fields) };
  createField(update, place, dict, findPage(document, 1), () => entries);
  if (!earlier.exist) markSigned(update);
}

function reference(document: PdfDocument, method: string, parameters: PdfDict): PdfDict {
  return dictOf({
    Type: new PdfName('SigRef'),
    TransformMethod: new PdfName(method),
    TransformParams: parameters
      .set('Type', new PdfName('TransformParams'))
      .set('V', new PdfName('1.2')),
    Data: method === 'FieldMDP' ? document.trailer.get('Root') : undefined,
  });
}
