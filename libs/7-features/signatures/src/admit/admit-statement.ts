import { freeBytes } from '#data';
import { CommitInDoubt, type Sql, StatementRefused } from '#database';
import { BlobParameters, type NewBlob, StorageFull } from '#documents';
import { Gone, InvalidField } from '#errors';
import { isExtension, SIGNATURE_COLUMNS, type SignatureRow } from '../records/signature-row.js';
import { COSTLY_BYTES, GRANT_SECONDS } from '../schedule/queue-policy.js';
import {
  BacklogFull,
  MonthUsedUp,
  type ReferenceConflict,
  ReferenceTaken,
  SignatureErased,
  SignerBusy,
  SignerDown,
} from '../signature-errors.js';

import type { Admission, Admitted, AdmittedDocument } from './admission.js';
import { encryptPictures } from './shared-picture.js';

type AdmittedRow = Omit<Admitted, 'first'> & SignatureRow;
type Limits = 'quota' | 'maxAgeSeconds' | 'storageQuota' | 'monthQuota';

/** What all of an organization's admissions in one statement have in common. */
interface LaneTerms extends Pick<Admission, 'organizationId' | 'signer' | 'priority' | Limits> {
  credentialIds: string[];
}

/** Admissions of one organization can share a statement only if this is the same for them. */
export function laneKeyOf(admission: Admission): string {
  const { organizationId, priority, signer, quota, maxAgeSeconds, monthQuota } = admission;
  return [organizationId, priority, signer, quota, maxAgeSeconds, monthQuota].join();
}

/**
 * Calls `admit`, and answers in the order given. An admission that it left out has no answer.
 * @param lockWaitMs Needed if they may be of several organizations.
 */
export async function sendAdmissions(
  sql: Sql,
  admissions: Admission[],
  lockWaitMs?: number,
): Promise<(Admitted | undefined)[]> {
  const blobs = new BlobParameters();
  const pictures = await encryptPictures(admissions.map(({ picture }) => picture));
  const requests = admissions.map((admission, index) => {
    const image = admission.image ?? pictures[index];
    const isStoredHere = !admission.picture || pictures.indexOf(image) === index;
    return requestOf(admission, blobs, image, isStoredHere);
  });
  const rows = await sql
    .query<AdmittedRow>(
      `SELECT a."signatureIds", a.admitted, a."admittedAt", a."waitingBefore", a.paused,
         batch_progress($1 -> (a.ordinality::integer - 1) ->> 'batchId') AS progress,
         ${SIGNATURE_COLUMNS}
       FROM admit($1, $2, ${blobs.arrayAfter(3)}, ${GRANT_SECONDS}, $3) WITH ORDINALITY a,
         find_signature(a."signatureIds"[1]) s`,
      [JSON.stringify(requests), termsOf(admissions), lockWaitMs, ...blobs.ciphertexts],
    )
    .catch((error: unknown) => {
      if (error instanceof StatementRefused) throw explain(error, admissions[0]!);
      return CommitInDoubt.rethrow(error);
    })
    .finally(() => pictures.forEach((blob) => freeBytes(blob?.ciphertext)));
  let next = 0;
  return admissions.map(({ organizationId }) =>
    rows[next]?.organizationId === organizationId ? admittedOf(rows[next++]!) : undefined,
  );
}

function admittedOf(row: AdmittedRow): Admitted {
  const { signatureIds, admitted, admittedAt, waitingBefore, paused, progress, ...first } = row;
  return { signatureIds, admitted, admittedAt, waitingBefore, paused, progress, first };
}

function termsOf(admissions: Admission[]): Record<string, LaneTerms> {
  const terms: Record<string, LaneTerms> = {};
  for (const admission of admissions) {
    const { organizationId, signer, priority } = admission;
    const { quota, maxAgeSeconds, storageQuota, monthQuota } = admission;
    const limits = { quota, maxAgeSeconds, storageQuota, monthQuota };
    terms[organizationId] ??= { organizationId, signer, priority, ...limits, credentialIds: [] };
    terms[organizationId].credentialIds.push(admission.credentialId);
  }
  return terms;
}

/** Whether it is known to need a thread. A worker finds out about the rest. */
function isCostly(
  { blob, blobId, size = 0, own }: AdmittedDocument,
  admission: Admission,
): boolean {
  const { isDrawn } = own ?? admission;
  return (
    Boolean(blob ?? blobId) && (isDrawn === true || isExtension(admission) || size > COSTLY_BYTES)
  );
}

/** As `admit` reads it. Of the requests that share an image, the first stores it. */
function requestOf(
  admission: Admission,
  blobs: BlobParameters,
  image: NewBlob | undefined,
  isStoredHere: boolean,
): object {
  const { idempotency, ownImages, documents, batchId } = admission;
  return {
    ...admission,
    idempotency: idempotency?.entryFor(batchId ?? documents[0]!.id),
    picture: undefined,
    imageId: image?.id,
    image: image && isStoredHere ? blobs.add(image) : undefined,
    ownImages: ownImages?.map((each) => blobs.add(each)),
    costlyIds: documents.filter((each) => isCostly(each, admission)).map(({ id }) => id),
    documents: documents.map((each) => ({ ...each, blob: each.blob && blobs.add(each.blob) })),
  };
}

function explain(refusal: StatementRefused, admission: Admission): Error {
  const { priority, quota, signer, callback, retry } = admission;
  switch (refusal.reason) {
    case 'backlog-quota':
      return new BacklogFull(priority, quota, 'quota');
    case 'backlog-age':
      return new BacklogFull(priority, quota, 'age');
    case 'signer-down':
      return new SignerDown(signer);
    case 'signer-busy':
      return new SignerBusy();
    case 'reference-taken':
      return new ReferenceTaken(JSON.parse(refusal.facts.conflicts!) as ReferenceConflict[]);
    case 'reference-erased':
      return new SignatureErased(refusal.facts.signatureId!, refusal.facts.reference);
    case 'too-many-callbacks':
      return new InvalidField(
        'callback.url',
        `would be one more than the ${callback?.most ?? retry?.mostCallbacks} that a signature can have`,
      );
    case 'content-gone':
      return new Gone('document');
    case 'month-quota':
      return new MonthUsedUp(admission.monthQuota!);
    case 'storage-quota':
      return new StorageFull(admission.storageQuota);
    default:
      return refusal;
  }
}
