import { Injectable } from '@nestjs/common';
import { freeBytes, MIB } from '#data';
import { Batcher, CommitInDoubt, Database, type Priority, StatementRefused } from '#database';
import { BlobParameters, type NewBlob, StorageFull } from '#documents';
import { Gone, InvalidField, Unavailable } from '#errors';
import type { FormatName } from '#formats';
import type { KeyClaim } from '#idempotency';
import { type Deadline, KeyedLimit } from '#lifecycle';
import type { BatchProgress } from '../records/batch.js';
import {
  isExtension,
  type Level,
  type Metadata,
  SIGNATURE_COLUMNS,
  type SignatureRow,
} from '../records/signature-row.js';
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

/**
 * A lane's admissions all take the same lock, so running more at once would only exhaust the pool.
 */
const CONNECTIONS_PER_LANE = 2;
/** A larger request gains nothing from batching, and would delay the small ones in its batch. */
const SHARED_BYTES = MIB / 4;

export interface AdmittedDocument {
  /** The id that its signature gets. */
  id: string;
  format: FormatName;
  /** Absent for the format's default. */
  packaging?: string | null;
  name?: string;
  size?: number;
  /** Hex. Absent if only a longer hash was sent. */
  sha256?: string;
  /** Hex. The SHA-384 or SHA-512 of a document that is not stored. */
  digest?: string;
  reference?: string;
  requestDigest?: string;
  /** Content to store. */
  blob?: NewBlob;
  /** Or content that is stored already. */
  blobId?: string;
  /** Overrides the request's metadata. */
  metadata?: Metadata;
  /** Replaces the request's options, if the document has an appearance of its own. */
  own?: Pick<Admission, 'encryptedOptions' | 'isDrawn'> & { imageId?: string };
  /** The expired signature that it retries, as the caller last read it. */
  retryOf?: Pick<SignatureRow, 'id' | 'retryId'>;
  /** The signature that an earlier retry made for it. If set, no new one is made. */
  existingId?: string;
}

export interface Admission {
  organizationId: string;
  workspaceId: string;
  apiKeyId: string;
  credentialId: string;
  signer: string;
  priority: Priority;
  level: Level;
  metadata: Metadata;
  /** Base64. */
  encryptedOptions?: string;
  /** The image of the signature's appearance, or an extension's detached signature. */
  image?: NewBlob;
  /** The images of the documents' own appearances. */
  ownImages?: NewBlob[];
  /** The signature's stamp or an anchor is known to need a thread. */
  isDrawn?: boolean;
  expiresInSeconds: number;
  quota: number;
  maxAgeSeconds: number;
  storageQuota: number;
  monthQuota?: number;
  batchId?: string;
  /**
   * `most` limits how many callbacks one signature may collect through repeats of its reference.
   */
  callback?: { url: string; most: number };
  idempotency?: KeyClaim;
  /** The token of a slot reserved for it. If set, it skips the backlog. */
  slotToken?: string;
  /** `of` is the signature or batch that expired, and `earlierBatches` counts that one's retries. */
  retry?: { of: string; earlierBatches: number; mostCallbacks: number };
  traceparent?: string;
  documents: AdmittedDocument[];
}

export interface Admitted {
  /** In the order sent. */
  signatureIds: string[];
  /** How many of them are new. */
  admitted: number;
  admittedAt: Date;
  /** How many of the organization's signatures already waited at that priority, over all signers. */
  waitingBefore: number;
  paused: boolean;
  /** Of a batch. */
  progress?: BatchProgress;
  first: SignatureRow;
}

interface Pending {
  admission: Admission;
  state: 'waiting' | 'sent' | 'withdrawn';
}

type AdmittedRow = Omit<Admitted, 'first'> & SignatureRow;

/** Commits admissions. Concurrent ones in the same lane are batched into one statement. */
@Injectable()
export class AdmissionStore {
  private readonly lanes = new KeyedLimit(CONNECTIONS_PER_LANE);
  private readonly batcher = new Batcher((group: Pending[]) => this.sendInTurn(group));

  constructor(private readonly database: Database) {}

  async commit(admission: Admission, deadline: Deadline): Promise<Admitted> {
    if (deadline.hasPassed) throw tooSlow();
    const pending: Pending = { admission, state: 'waiting' };
    const { organizationId, priority, signer, quota, maxAgeSeconds, monthQuota } = admission;
    const partition = [organizationId, priority, signer, quota, maxAgeSeconds, monthQuota].join();
    const bytes = ciphertextsOf(admission).reduce((sum, { length }) => sum + length, 0);
    const committed =
      bytes > SHARED_BYTES || needsOwnLocks(admission)
        ? this.sendInTurn([pending]).then(([admitted]) => admitted)
        : this.batcher.add(pending, { partition, bytes });
    const settled = committed.finally(() => ciphertextsOf(admission).forEach(freeBytes));
    return deadline.race(settled as Promise<Admitted>, () => {
      if (pending.state === 'sent') throw new CommitInDoubt(undefined);
      pending.state = 'withdrawn';
      throw tooSlow();
    });
  }

  private sendInTurn(group: Pending[]): Promise<(Admitted | undefined)[]> {
    const { organizationId, priority } = group[0]!.admission;
    return this.lanes.run(`${organizationId} ${priority}`, async () => {
      const due = group.filter(({ state }) => state !== 'withdrawn');
      for (const pending of due) pending.state = 'sent';
      const answers = due.length > 0 ? await this.send(due.map(({ admission }) => admission)) : [];
      return group.map((pending) => answers[due.indexOf(pending)]);
    });
  }

  private async send(admissions: Admission[]): Promise<Admitted[]> {
    const blobs = new BlobParameters();
    const requests = admissions.map((admission) => requestOf(admission, blobs));
    try {
      const rows = await this.database.query<AdmittedRow>(
        `SELECT a."signatureIds", a.admitted, a."admittedAt", a."waitingBefore", a.paused,
           batch_progress($1 -> (a.ordinality::integer - 1) ->> 'batchId') AS progress,
           ${SIGNATURE_COLUMNS}
         FROM admit($1, ${blobs.arrayAfter(1)}, ${GRANT_SECONDS}) WITH ORDINALITY a,
           find_signature(a."signatureIds"[1]) s`,
        [JSON.stringify(requests), ...blobs.ciphertexts],
      );
      return rows.map((row) => {
        const { signatureIds, admitted, admittedAt, waitingBefore, paused, progress, ...first } =
          row;
        return { signatureIds, admitted, admittedAt, waitingBefore, paused, progress, first };
      });
    } catch (error) {
      if (error instanceof StatementRefused) throw explain(error, admissions[0]!);
      return CommitInDoubt.rethrow(error);
    }
  }
}

function ciphertextsOf({ image, ownImages = [], documents }: Admission): Buffer[] {
  const blobs = [image, ...ownImages, ...documents.map(({ blob }) => blob)];
  return blobs.flatMap((blob) => blob?.ciphertext ?? []);
}

/**
 * True if it may lock a slot or an existing signature. It is then sent alone: together with a
 * lane's lock, that could deadlock with a grant.
 */
function needsOwnLocks({ slotToken, retry, callback, documents }: Admission): boolean {
  return Boolean(slotToken ?? retry ?? (callback && documents.some(({ reference }) => reference)));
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

/** As `admit` reads it. */
function requestOf(admission: Admission, blobs: BlobParameters): object {
  const { idempotency, image, ownImages, documents, batchId } = admission;
  return {
    ...admission,
    idempotency: idempotency?.entryFor(batchId ?? documents[0]!.id),
    image: image && blobs.add(image),
    ownImages: ownImages?.map((each) => blobs.add(each)),
    costlyIds: documents.filter((each) => isCostly(each, admission)).map(({ id }) => id),
    documents: documents.map((each) => ({ ...each, blob: each.blob && blobs.add(each.blob) })),
  };
}

function tooSlow(): Unavailable {
  return new Unavailable('The request could not be stored in time.', { reason: 'overloaded' });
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
