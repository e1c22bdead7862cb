import type { PdfDict } from '../../syntax/values.js';
import type { Comparison } from '../compare/comparison.js';
import { forbidden, permitted, quote, unknown, type Finding } from './finding.js';
import { PAGES_CHANGED } from './page-changes.js';

const METADATA = new Set(['Metadata', 'Version', 'Extensions']);

/** The changes to the trailer and the catalog, other than in pages and fields. */
export function* documentChanges(
  comparison: Comparison,
  isTimestamped: boolean,
): Generator<Finding> {
  const before = comparison.before.revision;
  const after = comparison.after.revision;
  const differs = (key: string): boolean =>
    !comparison.same(before.trailer.get(key), after.trailer.get(key));
  const ids = [before, after].map((revision) => revision.array(revision.trailer, 'ID')[0]);
  if (differs('Encrypt') || (after.store.security && !comparison.same(ids[0], ids[1]))) {
    yield forbidden('other', 'The encryption was changed, and with it how everything is read.');
  }

  const keys = comparison.changedKeys(before.catalog, after.catalog, 'AcroForm');
  if (differs('Info') || keys.some((key) => METADATA.has(key))) {
    // Programs note the date and their own name whenever they add anything.
    const under = isTimestamped || keys.includes('DSS') ? 'no-changes' : 'form-filling';
    yield permitted('metadata', under, "The document's metadata was updated.");
  }
  for (const key of keys.filter((it) => !METADATA.has(it))) {
    if (key === 'DSS' && after.dict(after.catalog, key)) {
      yield permitted('validation-data', 'no-changes', 'Validation data was stored.');
    } else if (key === 'Pages') yield PAGES_CHANGED;
    else if (key === 'OCProperties') {
      yield forbidden('page-content', 'The layers that pages show were changed.');
    } else yield unknown(`The entry ${quote(key)} of the document's catalog was changed.`);
  }
  yield* formChanges(comparison);
}

function* formChanges(comparison: Comparison): Generator<Finding> {
  const { before, after } = comparison;
  const keys = comparison.changedKeys(before.form, after.form, 'Fields', 'SigFlags');
  // Defaults matter only where a viewer has to draw a field's value.
  const hasValues = [...before.fields.values()].some(({ type }) => type && type !== 'Sig');
  for (const key of keys) {
    if (['DA', 'DR', 'NeedAppearances'].includes(key) && !hasValues) continue;
    if (key === 'DA' && !before.form?.has(key)) continue;
    if (key === 'DR' && onlyGainsResources(comparison)) continue;
    yield key === 'NeedAppearances'
      ? permitted('form-filling', 'form-filling', 'Whether viewers redraw the form was changed.')
      : unknown(`The entry ${quote(key)} of the form was changed.`);
  }
}

function onlyGainsResources(comparison: Comparison): boolean {
  const { before, after } = comparison;
  const old = before.revision.dict(before.form, 'DR');
  const now = after.revision.dict(after.form, 'DR');
  const keeps = (was: PdfDict | undefined, is: PdfDict | undefined): boolean =>
    comparison.changedKeys(was, is).every((name) => !was?.has(name));
  return comparison
    .changedKeys(old, now, 'ProcSet')
    .every((key) => keeps(before.revision.dict(old, key), after.revision.dict(now, key)));
}
