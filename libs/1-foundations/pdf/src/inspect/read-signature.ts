import {
  PERMITS,
  readLock,
  readTransforms,
  type Certification,
  type FieldLock,
} from '../signing/field-lock.js';
import { readText } from '../syntax/text.js';
import { nameOf, PdfString, type PdfDict } from '../syntax/values.js';
import type { FoundSignature } from './found-signature.js';
import type { Revision } from './revisions/revision.js';

const DATE = /^(?:D:)?(\d{4})(\d\d)?(\d\d)?(\d\d)?(\d\d)?(\d\d)?(?:([+-]\d\d)'?(\d\d)?)?/;

export type Claims = Pick<
  FoundSignature,
  'kind' | 'subFilter' | 'claimedTime' | 'name' | 'reason' | 'location' | 'certification'
>;

export function readContents(revision: Revision, signature: PdfDict): Buffer {
  const contents = revision.get(signature, 'Contents');
  return contents instanceof PdfString ? contents.bytes : Buffer.alloc(0);
}

/** What a signature says of itself, and the fields that it locks. */
export function readSignature(
  revision: Revision,
  signature: PdfDict,
  field: PdfDict | undefined,
): { claims: Claims; locks: FieldLock[] } {
  const text = (key: string): string | undefined => readText(revision, signature.get(key));
  const references = revision
    .array(signature, 'Reference')
    .flatMap((it) => revision.dictIn(it) ?? []);
  const { certified, locks } = readTransforms(revision, references);
  const lock = revision.dict(field, 'Lock');
  if (lock) locks.unshift(readLock(revision, lock));
  const subFilter = nameOf(revision.get(signature, 'SubFilter'));
  const claims: Claims = {
    // Not decided by /Type, or a signature could pose as a timestamp, which certifications do not
    // restrict.
    kind: subFilter === 'ETSI.RFC3161' ? 'document-timestamp' : 'signature',
    subFilter,
    claimedTime: readDate(text('M') ?? ''),
    name: text('Name'),
    reason: text('Reason'),
    location: text('Location'),
    certification: (Object.keys(PERMITS) as Certification[]).find(
      (it) => PERMITS[it] === certified,
    ),
  };
  return { claims, locks };
}

/** A date with no zone is taken as UTC. */
function readDate(text: string): Date | undefined {
  const [, year, month = '01', day = '01', hour = '00', minute = '00', second = '00', ...zone] =
    DATE.exec(text) ?? [];
  const offset = `${zone[0] ?? '+00'}:${zone[1] ?? '00'}`;
  const date = new Date(`${year}-${month}-${day}T${hour}:${minute}:${second}${offset}`);
  return year && !Number.isNaN(date.getTime()) ? date : undefined;
}
