import { Injectable } from '@nestjs/common';
import type { Sql } from '#database';
import { ServiceSignatures, type SignatureRow } from '#signatures';
import { RequestStore } from '../store/request-store.js';
import type { StoredRequest } from '../store/stored-request.js';
import { Timeline } from '../store/timeline.js';
import type { Signing } from './signings.js';
import { expiryAfterStall } from './turns.js';

/** Records what became of a request's signature. Each step needs the request's lock. */
@Injectable()
export class SigningOutcomes {
  constructor(
    private readonly store: RequestStore,
    private readonly timeline: Timeline,
    private readonly signatures: ServiceSignatures,
  ) {}

  /** Makes the signed file the request's own. */
  async take(
    tx: Sql,
    request: StoredRequest,
    signing: Signing,
    signature: SignatureRow,
  ): Promise<void> {
    const file = {
      blobIds: [signature.documentBlobId!, signature.resultBlobId!],
      size: signature.resultSize!,
      sha256: signature.resultSha256!.toString('hex'),
    };
    if (!signing.recipient) {
      await this.store.setEvidence(tx, request, file);
      return this.resume(tx, request);
    }
    const { recipient } = signing;
    const { signedDocuments, actedAt } = recipient;
    await this.store.replaceFile(tx, request.documents[signedDocuments]!, file);
    await this.resume(tx, request, actedAt!);
    const isLast = signedDocuments + 1 === request.documents.length;
    await this.store.updateRecipient(tx, recipient, {
      signedDocuments: signedDocuments + 1,
      ...(isLast && { status: 'SIGNED', pictures: null }),
    });
    if (isLast) {
      await this.timeline.record(tx, request, 'recipient.signed', { recipientId: recipient.id });
    }
  }

  /** Erasing it frees its copy of the file, and marks the failure as counted. */
  async fail(tx: Sql, request: StoredRequest, signature: SignatureRow): Promise<void> {
    await this.signatures.erase(tx, signature.id);
    await this.store.update(tx, request, { failures: request.failures + 1 });
    await this.stall(tx, request, signature.error!.message);
  }

  /** One event tells of a stall, however its reason changes. */
  async stall(tx: Sql, request: StoredRequest, reason: string): Promise<void> {
    const isNew = request.stalledReason === null;
    await this.store.update(tx, request, { stalledReason: reason });
    if (isNew) await this.timeline.record(tx, request, 'stalled', { reason });
  }

  /** @param since When the person completed whose signature was held up. */
  async resume(tx: Sql, request: StoredRequest, since?: Date): Promise<void> {
    if (request.stalledReason === null) return;
    const expiresAt = since && expiryAfterStall(request, since);
    await this.store.update(tx, request, {
      stalledReason: null,
      failures: 0,
      ...(expiresAt && { expiresAt }),
    });
    await this.timeline.record(tx, request, 'resumed');
  }
}
