import { Injectable } from '@nestjs/common';
import type { NewBlob } from '#documents';
import type { KeyClaim } from '#idempotency';
import {
  CommitInDoubt,
  Database,
  type Deadline,
  Gone,
  InvalidField,
  KeyedLimit,
  type Priority,
  StatementRefused,
  Unavailable,
} from '#platform';
import {
  type Format,
  type Level,
  type Metadata,
  SIGNATURE_COLUMNS,
  type SignatureRow,
} from '../records/signature-row.js';
import { BacklogFull, ReferenceTaken, SignerBusy, SignerDown } from '../signature-errors.js';

/** A lane's admissions take one lock. More of them at once would only empty the pool. */
const CONNECTIONS_PER_LANE = 2;

export interface AdmittedDocument {
  /** The id that its signature gets. */
  id: string;
  format: Format;
  name?: string;
  size?: number;
  sha256: string;
  reference?: string;
  requestDigest?: string;
  /** Content to store. */
  blob?: NewBlob;
  /** Or content that is stored already. */
  blobId?: string;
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
  sealedOptions?: string;
  /** The appearance's. */
  image?: NewBlob;
  expiresInSeconds: number;
  quota: number;
  maxAgeSeconds: number;
  batchId?: string;
  /** `most` is how many one signature may collect, by repeats of its reference. */
  callback?: { url: string; most: number };
  idempotency?: KeyClaim;
  /** The slot reserved for it. With one, it joins no lane. */
  slotToken?: string;
  traceparent?: string;
  documents: AdmittedDocument[];
}

export interface Admitted {
  /** In the order sent. */
  signatureIds: string[];
  /** How many of them are new. */
  admitted: number;
  admittedAt: Date;
  /** How many of the organization's signatures already waited in that lane. */
  waitingBefore: number;
  paused: boolean;
  first: SignatureRow;
}

/** Commits admissions, each in one statement. */
@Injectable()
export class AdmissionStore {
  private readonly lanes = new KeyedLimit(CONNECTIONS_PER_LANE);

  constructor(private readonly database: Database) {}

  commit(admission: Admission, deadline: Deadline): Promise<Admitted> {
    let sent = false;
    const committed = this.lanes.run(`${admission.organizationId} ${admission.priority}`, () => {
      if (deadline.hasPassed) throw tooSlow();
      sent = true;
      return this.send(admission);
    });
    return deadline.race(committed, () => {
      throw sent ? new CommitInDoubt(undefined) : tooSlow();
    });
  }

  private async send(admission: Admission): Promise<Admitted> {
    const { image } = admission;
    // Each ciphertext is a parameter of its own: only those travel as binary.
    const ciphertexts: NewBlob['ciphertext'][] = [];
    const documents = admission.documents.map(({ blob, ...document }) => ({
      ...document,
      ...(blob && {
        blobId: blob.id,
        sealedKey: blob.sealedKey.toString('base64'),
        ciphertextNumber: ciphertexts.push(blob.ciphertext),
      }),
    }));
    const parameters = ciphertexts.map((_, index) => `$${index + 2}`).join();
    const request = {
      ...admission,
      documents,
      image: image && { blobId: image.id, sealedKey: image.sealedKey.toString('base64') },
    };
    const attachImage = image
      ? `attach_image(a."signatureIds", $1, $${ciphertexts.push(image.ciphertext) + 1}),`
      : '';
    const attachTrace = admission.traceparent ? 'attach_trace(a."signatureIds", $1),' : '';
    try {
      const [row] = await this.database.query<Omit<Admitted, 'first'> & SignatureRow>(
        `SELECT a.*, ${SIGNATURE_COLUMNS}
         FROM admit($1, ARRAY[${parameters}]::bytea[]) a, ${attachImage} ${attachTrace}
           find_signature(a."signatureIds"[1]) s`,
        [JSON.stringify(request), ...ciphertexts],
      );
      const { signatureIds, admitted, admittedAt, waitingBefore, paused, ...first } = row!;
      return { signatureIds, admitted, admittedAt, waitingBefore, paused, first };
    } catch (error) {
      if (error instanceof StatementRefused) throw explain(error, admission);
      return CommitInDoubt.rethrow(error);
    }
  }
}

function tooSlow(): Unavailable {
  return new Unavailable('The request could not be stored in time.', { reason: 'overloaded' });
}

function explain(refusal: StatementRefused, admission: Admission): Error {
  const { priority, quota, signer, callback } = admission;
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
      return new ReferenceTaken(refusal.facts);
    case 'too-many-callbacks':
      return new InvalidField(
        'callback.url',
        `would be one more than the ${callback?.most} that a signature can have`,
      );
    case 'content-gone':
      return new Gone('document');
    default:
      return refusal;
  }
}
