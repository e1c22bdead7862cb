import { createHash } from 'node:crypto';
import { PERMITS, type FieldLock } from '../signing/field-lock.js';
import { pastWhiteSpace } from '../syntax/scanner.js';
import type { PdfDict } from '../syntax/values.js';
import { checkByteRanges } from './byte-ranges.js';
import type { FoundSignature } from './found-signature.js';
import { readContents, readSignature } from './read-signature.js';
import type { Revision } from './revisions/revision.js';
import type { Structure } from './revisions/structure.js';

export interface NewSignature {
  found: Omit<FoundSignature, 'laterChanges' | 'drawnOverBy' | 'redrawn' | 'securityStore'>;
  /** The strictest /P of its certification and its locks. */
  permits: number;
  locks: FieldLock[];
}

/** Reports each signature once, as it appears in the first revision that contains it. */
export class SignatureFinder {
  private readonly digests = new WeakMap<PdfDict, string>();
  private readonly names = new Map<string, Set<string>>();

  constructor(
    private readonly file: Buffer,
    private readonly headerOffset: number,
  ) {}

  newIn({ revision, fields }: Structure): NewSignature[] {
    const fresh = [...fields.values()].flatMap(({ signature, name, fieldId }) =>
      signature && this.isNew(revision, signature, name)
        ? { signature, fieldName: name, field: fields.get(fieldId)?.dict }
        : [],
    );
    const certification = revision.dict(revision.dict(revision.catalog, 'Perms'), 'DocMDP');
    if (certification && this.isNew(revision, certification)) {
      fresh.push({ signature: certification, fieldName: '', field: undefined });
    }
    if (fresh.length === 0) return [];

    const least = this.headerOffset + revision.bytes.length;
    const end = { least, most: pastWhiteSpace(this.file, least) };
    return fresh.map(({ signature, fieldName, field }) => {
      const contents = readContents(revision, signature);
      revision.budget.spend('scannedBytes', contents.length);
      revision.budget.spend('values', 1000);
      const values = revision.array(signature, 'ByteRange').map(revision.resolve);
      const ranges = checkByteRanges(this.file, values, contents, end);
      const { claims, locks } = readSignature(revision, signature, field);
      const coversWholeDocument = !ranges.byteRangeFault && end.most === this.file.length;
      const permits = locks.reduce(
        (strictest, lock) => Math.min(strictest, lock.permits ?? Infinity),
        claims.certification ? PERMITS[claims.certification] : Infinity,
      );
      // A copy, so that passing the result to another thread does not take the file along.
      const found = {
        fieldName,
        ...claims,
        contents: Buffer.from(contents),
        ...ranges,
        coversWholeDocument,
      };
      return { found, permits, locks };
    });
  }

  /** If no name is given, a signature is new only if no field has held it. */
  private isNew(revision: Revision, signature: PdfDict, name?: string): boolean {
    let digest = this.digests.get(signature);
    if (digest === undefined) {
      const contents = readContents(revision, signature);
      revision.budget.spend('scannedBytes', contents.length);
      digest = createHash('sha256').update(contents).digest('base64');
      this.digests.set(signature, digest);
    }
    const names = this.names.get(digest);
    if (names && (name === undefined || names.has(name))) return false;
    this.names.set(digest, (names ?? new Set<string>()).add(name ?? ''));
    return true;
  }
}
