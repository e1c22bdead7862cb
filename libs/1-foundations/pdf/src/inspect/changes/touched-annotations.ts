import type { PdfValue } from '../../syntax/values.js';
import type { Comparison } from '../compare/comparison.js';
import type { NodeId, Structure } from '../revisions/structure.js';
import { holderOf } from './field-entries.js';

/** Entries that do not affect how any viewer draws an annotation. */
const UNDRAWN = 'M CreationDate NM P Popup StructParent Ff Lock TU'.split(' ');

/** An annotation or widget that one revision added, removed, or may have made look different. */
export interface Touch {
  page: NodeId;
  id: NodeId;
  /** Its field's value changed, which a viewer may show whatever the appearance says. */
  hasNewValue: boolean;
}

export function* touchedAnnotations(comparison: Comparison): Generator<Touch> {
  const { before, after } = comparison;
  for (const page of after.pages.values()) {
    const old = before.pages.get(page.id)?.annotations ?? [];
    const was = new Map(old.map((it) => [it.id, it]));
    const remaining = new Set(page.annotations.map(({ id }) => id));
    const oldOrder = old.filter(({ id }) => remaining.has(id)).values();
    for (const { id, dict } of page.annotations) {
      const earlier = was.get(id);
      const hasNewValue = !comparison.same(valueOf(before, id), valueOf(after, id));
      const isSame =
        earlier &&
        oldOrder.next().value?.id === id &&
        (!comparison.mayHaveChanged(id) ||
          comparison.changedKeys(earlier.dict, dict, ...UNDRAWN).length === 0);
      if (hasNewValue || !isSame) yield { page: page.id, id, hasNewValue };
    }
    for (const id of was.keys()) {
      if (!remaining.has(id)) yield { page: page.id, id, hasNewValue: false };
    }
  }
}

function valueOf({ fields }: Structure, id: NodeId): PdfValue | undefined {
  const field = fields.get(id);
  return field && holderOf(field, 'V')?.get('V');
}
