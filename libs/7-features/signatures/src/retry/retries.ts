import { Injectable } from '@nestjs/common';
import type { Caller } from '#accounts';
import { newId } from '#data';
import { Database, StatementRefused } from '#database';
import { WrongState } from '#errors';
import type { Deadline } from '#lifecycle';
import { type Delivery, Submissions, type Submitted } from '../admit/submissions.js';
import { Batches } from '../batches.js';
import { type Batch, presentBatch } from '../records/batch.js';
import { SignatureRecords } from '../records/signature-records.js';
import { ExpiredSignatures } from './expired-signatures.js';
import { Readmission } from './readmission.js';
import { NoLongerKept } from './retry-errors.js';
import { earlierRetryOf, type RetryRequest } from './retry-request.js';

/** Retries an expired signature or batch. Repeating the request creates nothing more. */
@Injectable()
export class Retries {
  constructor(
    private readonly records: SignatureRecords,
    private readonly expired: ExpiredSignatures,
    private readonly readmission: Readmission,
    private readonly submissions: Submissions,
    private readonly batches: Batches,
    private readonly database: Database,
  ) {}

  async ofSignature(
    caller: Caller,
    id: string,
    request: RetryRequest,
    delivery: Delivery,
  ): Promise<Submitted> {
    const { workspaceId, signer } = await this.records.get(caller.workspace.id, id);
    const accepted = await untilNotOvertaken(async () => {
      const expired = await this.expired.among([id]);
      const [signature] = expired;
      if (!signature) throw new WrongState('Only a signature that expired can be retried.');
      const earlierId = earlierRetryOf(signature, request);
      if (earlierId) {
        const first = await this.records.get(workspaceId, earlierId);
        const paused = await this.database.prisma.signer.count({
          where: { name: signer, paused: true },
        });
        return { first, paused: paused > 0, waitingBefore: 0 };
      }
      if (!signature.isKept) throw new NoLongerKept(signature.erasedAt !== null);
      const { received } = delivery;
      return this.readmission.admit(caller, { of: id, expired, request, received });
    });
    const hasCode = request.certificateOtp !== undefined;
    return this.submissions.outcomeOf(caller, accepted, delivery, { hasCode });
  }

  /**
   * Members that can no longer be retried are left out. For a member that was retried before, that
   * retry is reused.
   */
  async ofBatch(
    caller: Caller,
    id: string,
    request: RetryRequest,
    received: Deadline,
  ): Promise<Batch> {
    const { signatureIds } = await this.batches.get(caller, id);
    return untilNotOvertaken(async () => {
      const members = await this.expired.among(signatureIds);
      if (members.length === 0) throw new WrongState('No signature of the batch has expired.');
      const expired = members.filter(({ isKept, retryId }) => isKept || retryId);
      if (expired.length === 0) throw new NoLongerKept(members.every(({ erasedAt }) => erasedAt));

      const retryIds = expired.map((signature) => earlierRetryOf(signature, request));
      const earlier = await this.database.prisma.batch.findMany({ where: { retryOf: id } });
      const same = earlier.find((batch) => {
        const held = new Set<string | undefined>(batch.signatureIds);
        return retryIds.every((retryId) => held.has(retryId));
      });
      if (same) return presentBatch(same);

      const batch = { id: newId('batch'), earlier: earlier.length };
      await this.readmission.admit(caller, { of: id, expired, request, received, batch });
      return this.batches.get(caller, batch.id);
    });
  }
}

/**
 * If a concurrent retry commits first, this one changes nothing, and starts again from the new
 * state.
 */
async function untilNotOvertaken<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof StatementRefused && error.reason === 'retry-overtaken')) throw error;
    }
  }
}
