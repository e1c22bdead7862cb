import type { PdfDocument } from '../document.js';
import { checkLimit } from '../limits.js';
import { textOf } from '../syntax/text.js';
import { nameOf, type PdfDict, type PdfValue } from '../syntax/values.js';

export interface FormField {
  dict: PdfDict;
  /** The field's own name, if no ancestor has one: a new field must not repeat these. */
  rootName: string | undefined;
  /** The signature dictionary, in a signed field. */
  signature: PdfDict | undefined;
}

/** Every node of the form's tree, once. */
export function listFormFields(document: PdfDocument): FormField[] {
  const fields = new Map<PdfDict, FormField>();

  function visit(nodes: readonly PdfValue[], depth: number, named: boolean, type?: string): void {
    checkLimit('nesting', depth);
    for (const node of nodes) {
      const dict = document.resolve(node);
      if (!(dict instanceof Map) || fields.has(dict)) continue;
      const ownType = nameOf(document.get(dict, 'FT')) ?? type;
      const value = ownType === 'Sig' ? document.get(dict, 'V') : null;
      const rootName = named ? undefined : readFieldName(document, dict.get('T'));
      fields.set(dict, { dict, rootName, signature: value instanceof Map ? value : undefined });
      visit(document.array(dict, 'Kids'), depth + 1, named || rootName !== undefined, ownType);
    }
  }

  visit(document.array(document.dict(document.catalog, 'AcroForm'), 'Fields'), 0, false);
  return [...fields.values()];
}

export function readFieldName(
  document: PdfDocument,
  value: PdfValue | undefined,
): string | undefined {
  const name = textOf(document.resolve(value));
  // Many fields can share one long string.
  document.budget.spend('scannedBytes', name?.length ?? 0);
  return name;
}
