import type { Priority } from '#database';
import type { NewBlob } from '#documents';
import type { FormatName } from '#formats';
import type { KeyClaim } from '#idempotency';
import type { BatchProgress } from '../records/batch.js';
import type { Level, Metadata, SignatureRow } from '../records/signature-row.js';
import type { SharedPicture } from './shared-picture.js';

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
  /** Of the signature's appearance. */
  picture?: SharedPicture;
  /** An extension's detached signature, which is stored in place of a picture. */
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
