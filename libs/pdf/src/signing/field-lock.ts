import type { PdfDocument, ValueReader } from '../document.js';
import { dictOf, nameOf, numberOf, PdfName, type PdfDict } from '../syntax/values.js';
import { readText } from './form-fields.js';

/** The values of /P, in a certification or a lock. */
export const PERMITS = { 'no-changes': 1, 'form-filling': 2, annotations: 3 } as const;
export type Certification = keyof typeof PERMITS;

/** A field's /Lock, or the parameters of a FieldMDP transform, which have the same entries. */
export interface FieldLock {
  action: string;
  names: string[];
  /** What it leaves permitted in the whole document. */
  permits: number | undefined;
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
