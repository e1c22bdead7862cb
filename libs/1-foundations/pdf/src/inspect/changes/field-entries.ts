import { readText } from '../../syntax/text.js';
import { nameOf, PdfString, type PdfDict } from '../../syntax/values.js';
import type { Revision } from '../revisions/revision.js';
import type { FieldNode } from '../revisions/structure.js';

/** The field itself, or the ancestor from which it inherits the entry. */
export function holderOf({ dict, parent }: FieldNode, key: string): PdfDict | undefined {
  return dict.has(key) ? dict : parent && holderOf(parent, key);
}

/** Blank text, an empty choice and an unchecked box all count as having no value. */
export function holdsValue(revision: Revision, node: FieldNode): boolean {
  const value = revision.get(holderOf(node, 'V'), 'V');
  if (value instanceof PdfString) return readText(revision, value)?.trim() !== '';
  if (Array.isArray(value)) return value.length > 0;
  return value !== null && !['Off', ''].includes(nameOf(value) ?? 'other');
}
