import type { PdfDocument, ValueReader } from '../document.js';
import { readText } from '../syntax/text.js';
import { dictOf, nameOf, numberOf, PdfName, type PdfDict } from '../syntax/values.js';

/** The values of /P, in a certification or a lock. */
export const PERMITS = { 'no-changes': 1, 'form-filling': 2, annotations: 3 } as const;
export type Certification = keyof typeof PERMITS;

/** A field's /Lock, or the parameters of a FieldMDP transform, which have the same entries. */
export interface FieldLock {
  action: string;
  names: string[];
  /** The changes that the lock still permits in the whole document. */
  permits: number | undefined;
}

/** What a signature's /Reference entries demand. `certified` is a /P, or infinite if none. */
export function readTransforms(
  document: ValueReader,
  references: PdfDict[],
): { certified: number; locks: FieldLock[] } {
  let certified = Infinity;
  const locks: FieldLock[] = [];
  for (const reference of references) {
    const method = nameOf(document.get(reference, 'TransformMethod'));
    const parameters = document.dict(reference, 'TransformParams');
    if (method === 'FieldMDP' && parameters) locks.push(readLock(document, parameters));
    if (method === 'DocMDP') {
      certified = Math.min(certified, readPermits(document, parameters) ?? PERMITS['form-filling']);
    }
  }
  return { certified, locks };
}

export function readLock(document: ValueReader, lock: PdfDict): FieldLock {
  return {
    action: nameOf(document.get(lock, 'Action')) ?? 'Include',
    names: document.array(lock, 'Fields').flatMap((name) => readText(document, name) ?? []),
    permits: readPermits(document, lock),
  };
}

export function readPermits(document: ValueReader, owner: PdfDict | undefined): number | undefined {
  const value = numberOf(document.get(owner, 'P'));
  return Object.values(PERMITS).find((permits) => permits === value);
}

/** A group's name stands for every field in it. */
export function covers({ action, names }: FieldLock, name: string): boolean {
  const listed = names.some((it) => name === it || name.startsWith(`${it}.`));
  return action === 'All' || listed !== (action === 'Exclude');
}

/** Copies the names byte for byte, since validators compare them with the lock's. */
export function lockParameters(document: PdfDocument, lock: PdfDict): PdfDict {
  const { action, permits } = readLock(document, lock);
  return dictOf({
    Action: new PdfName(action),
    Fields: action === 'All' ? undefined : document.array(lock, 'Fields').map(document.resolve),
    P: permits,
  });
}
