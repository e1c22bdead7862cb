import { isCount, PdfRef, type PdfDict } from '../syntax/values.js';
import type { IncrementalUpdate } from '../update/incremental-update.js';

const SIGNATURES_EXIST_AND_APPEND_ONLY = 1 | 2;

/**
 * Marks the form as signed, and adds a field at its top if one is given. Rewrites as few objects
 * as it can: validators inspect each for the earlier signatures' sake.
 */
export function updateForm(update: IncrementalUpdate, field?: PdfRef): void {
  const { document } = update;
  const form = document.dict(document.catalog, 'AcroForm');
  const changes: PdfDict = new Map();

  const fields = form?.get('Fields');
  if (field && fields instanceof PdfRef && document.resolve(fields))
    update.editArray(fields).push(field);
  else if (field) changes.set('Fields', [...document.array(form, 'Fields'), field]);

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
