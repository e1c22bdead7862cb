import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { newId } from '#data';
import { Blobs } from '#documents';
import { CredentialRejected, DocumentRejected, InvalidField, NotFound } from '#errors';
import type { Deadline } from '#lifecycle';
import type { Admitted } from '../admit/admission.js';
import { Admissions } from '../admit/admissions.js';
import { type Intake, takesPdfOptions } from '../admit/document-intake.js';
import { EncryptedOptions } from '../admit/encrypted-options.js';
import { MIN_EXPIRES_SECONDS, type SignatureOptions } from '../admit/signature-request.js';
import { ExtensionAdmissions } from '../extend/extension-admissions.js';
import { isExtension } from '../records/signature-row.js';
import type { ExpiredSignature } from './expired-signatures.js';
import { earlierRetryOf, type RetryRequest } from './retry-request.js';

export interface Retry {
  /** The signature or batch that is retried. */
  of: string;
  /** Each of them still has its document and options, or has been retried before. */
  expired: ExpiredSignature[];
  request: RetryRequest;
  received: Deadline;
  /** The id for the new batch, and how many retries of the old one the caller has seen. */
  batch?: { id: string; earlier: number };
}

/** Admits expired signatures again, from what is stored, under the checks of any other request. */
@Injectable()
export class Readmission {
  constructor(
    private readonly admissions: Admissions,
    private readonly extensions: ExtensionAdmissions,
    private readonly options: EncryptedOptions,
    private readonly blobs: Blobs,
  ) {}

  async admit(caller: Caller, { of, expired, request, received, batch }: Retry): Promise<Admitted> {
    if (isExtension(expired[0]!))
      return this.admitExtension(caller, expired[0]!, request, received);
    const fresh = expired.filter((signature) => !earlierRetryOf(signature, request));
    // A reused member was sent with its own priority and expiry, which must not become the batch's.
    // It agrees in the other options, or it could not have repeated a reference.
    const first = fresh.find(({ batchId }) => batchId === of) ?? fresh[0] ?? expired[0]!;
    const withOptions = fresh.find(takesPdfOptions) ?? (fresh.length > 0 && first);
    const options: SignatureOptions = {
      ...(withOptions && (await this.formatOptionsOf(withOptions, request))),
      credentialId: first.credentialId,
      level: first.level,
      priority: first.priority,
      expiresInSeconds: request.expiresInSeconds ?? secondsGivenTo(first),
    };
    const owns = await this.ownAppearancesOf(fresh.filter(takesPdfOptions));
    return this.admissions
      .admit(caller, {
        options,
        documents: expired.map((signature) => ({
          ...intakeOf(signature, request),
          own: owns.get(signature),
        })),
        code: request.certificateOtp,
        batchId: batch?.id,
        claim: undefined,
        received,
        retry: { of, earlierBatches: batch?.earlier ?? 0 },
      })
      .catch((error: unknown) => {
        if (!(error instanceof NotFound)) throw error;
        const message = 'The credential was deleted. Send the document again with another.';
        throw new CredentialRejected('deleted', message);
      });
  }

  /** An extension is never a member of a batch. */
  private async admitExtension(
    caller: Caller,
    expired: ExpiredSignature,
    request: RetryRequest,
    received: Deadline,
  ): Promise<Admitted> {
    const { id, level, priority, organizationId, imageBlobId } = expired;
    if (request.certificateOtp !== undefined) {
      throw new InvalidField('certificateOtp', 'is only for a credential that demands a code');
    }
    const options = {
      ...(await this.formatOptionsOf({ ...expired, imageBlobId: null }, request)),
      level,
      priority,
      expiresInSeconds: request.expiresInSeconds ?? secondsGivenTo(expired),
    };
    const documents = [intakeOf(expired, request)];
    const retry = { of: id, earlierBatches: 0 };
    const detached = imageBlobId ? await this.blobs.read(organizationId, imageBlobId) : undefined;
    const admission = { options, documents, claim: undefined, received, retry };
    return this.extensions.admit(caller, admission, detached);
  }

  /** The appearances that differ from the first signature's. Each is read once. */
  private async ownAppearancesOf(
    signatures: ExpiredSignature[],
  ): Promise<Map<ExpiredSignature, Intake['own']>> {
    const distinct = new Map<string, Intake['own']>();
    const owns = new Map<ExpiredSignature, Intake['own']>();
    for (const signature of signatures) {
      const { appearance } = this.options.withoutImage(signature);
      const key = JSON.stringify([appearance, signature.imageBlobId]);
      if (!distinct.has(key)) {
        const kept = distinct.size > 0 ? await this.options.remaining(signature) : undefined;
        distinct.set(key, kept && { appearance: kept.appearance });
      }
      owns.set(signature, distinct.get(key));
    }
    return owns;
  }

  private async formatOptionsOf(
    signature: ExpiredSignature,
    { documentPassword }: RetryRequest,
  ): Promise<SignatureOptions> {
    const { hadPassword, ...options } = await this.options.remaining(signature);
    if (hadPassword && !documentPassword && takesPdfOptions(signature)) {
      const message = 'The password was wiped at the expiry. Give it again, as documentPassword.';
      throw new DocumentRejected('password-required', message);
    }
    return { ...options, documentPassword };
  }
}

function secondsGivenTo({ createdAt, expiresAt }: ExpiredSignature): number {
  const seconds = Math.round((expiresAt.getTime() - createdAt.getTime()) / 1000);
  return Math.max(seconds, MIN_EXPIRES_SECONDS);
}

function intakeOf(signature: ExpiredSignature, request: RetryRequest): Intake {
  const { id, retryId, format, packaging, metadata } = signature;
  const sha256 = signature.documentSha256?.toString('hex');
  const digest = signature.documentDigest?.toString('hex');
  const own = { id: newId('sig'), format, packaging, sha256, digest, retryOf: { id, retryId } };
  const existingId = earlierRetryOf(signature, request);
  if (existingId) return { hasHash: false, prepared: { ...own, existingId } };

  const reference = signature.reference ?? undefined;
  const prepared = {
    ...own,
    metadata,
    reference,
    requestDigest: signature.requestDigest ?? undefined,
    name: signature.documentName ?? undefined,
    size: signature.documentSize ?? undefined,
    blobId: signature.documentBlobId ?? undefined,
  };
  return { hasHash: false, reference, prepared };
}
