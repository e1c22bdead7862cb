import { Injectable } from '@nestjs/common';
import type { Caller, Reader } from '#accounts';
import { newId } from '#data';
import { Database, mapPage, type Page, type PageRequest, readPage, type Rows } from '#database';
import { InvalidField, NotFound } from '#errors';
import { Idempotency, type IdempotentCall, type Once } from '#idempotency';
import { Admissions } from './admit/admissions.js';
import { identityOf, takeIn } from './admit/document-intake.js';
import { OutcomeWaiter } from './admit/outcome-waiter.js';
import type { BatchRequest } from './admit/signature-request.js';
import {
  type Batch,
  type BatchProgress,
  presentAccepted,
  presentBatch,
  progressOf,
} from './records/batch.js';
import { SignatureRecords } from './records/signature-records.js';
import { Cancellations } from './schedule/cancellations.js';
import { deadlineOf, type Patience } from './signatures.js';

@Injectable()
export class Batches {
  constructor(
    private readonly idempotency: Idempotency,
    private readonly admissions: Admissions,
    private readonly cancellations: Cancellations,
    private readonly records: SignatureRecords,
    private readonly waiter: OutcomeWaiter,
    private readonly database: Database,
  ) {}

  async create(caller: Caller, request: BatchRequest, call: IdempotentCall): Promise<Once<Batch>> {
    const { documents: inputs, ...options } = request;
    const documents = inputs.map((input, index) => takeIn(input, `documents.${index}`));

    return this.idempotency.once<Batch, BatchProgress>(caller.workspace.id, call, {
      content: ['batch', options, documents.map(identityOf)],
      create: async (claim) => {
        const limit = caller.limits['batch-size'];
        if (documents.length > limit) {
          throw new InvalidField('documents', `must be at most ${limit}, the batch-size limit`);
        }
        const id = newId('batch');
        const { signatureIds, admitted, admittedAt, progress } = await this.admissions.admit(
          caller,
          {
            options,
            documents,
            batchId: id,
            claim,
            received: call.received,
          },
        );
        const reused = signatureIds.length - admitted;
        return presentAccepted({ id, signatureIds, reused, createdAt: admittedAt }, progress);
      },
      memoOf: progressOf,
      recall: async (id, memo) => {
        const row = await this.row(caller, id);
        return memo ? presentAccepted(row, memo) : presentBatch(row);
      },
    });
  }

  async get(caller: Reader, id: string): Promise<Batch> {
    return presentBatch(await this.row(caller, id));
  }

  /** The batch once it has ended, or as it stands when the caller's patience does. */
  async show(caller: Reader, id: string, patience?: Patience): Promise<Batch> {
    const batch = await this.get(caller, id);
    if (!patience || batch.completedAt) return batch;
    const until = deadlineOf(patience);
    for (let open; (open = await this.lastWaiting(batch));) {
      const member = await this.records.get(caller.workspace.id, open);
      if (!(await this.waiter.wait(member, until, patience.hungUp)).completedAt) break;
    }
    return this.get(caller, id);
  }

  async list(caller: Caller, request: PageRequest): Promise<Page<Batch>> {
    const page = await readPage(request, ({ where, order }) =>
      this.database.prisma.batch.findMany({
        where: { ...where, workspaceId: caller.workspace.id },
        ...order,
      }),
    );
    return mapPage(page, presentBatch);
  }

  /**
   * Cancels the batch's signatures that have not started. Reused ones belong to an earlier request,
   * and go on.
   */
  async cancel(caller: Caller, id: string): Promise<Batch> {
    const { workspaceId, signer } = await this.row(caller, id);
    const own = await this.database.prisma.signature.findMany({
      where: { batchId: id, completedAt: null },
      select: { id: true },
    });
    const ids = own.map((signature) => signature.id);
    await this.cancellations.cancel({ workspaceId, signer, ids, by: caller, batchId: id });
    return this.get(caller, id);
  }

  /** Members start in order, so this one is likely to end last. */
  private async lastWaiting({ signatureIds }: Batch): Promise<string | undefined> {
    const members = await this.database.prisma.signature.findMany({
      where: { id: { in: signatureIds } },
      select: { id: true, completedAt: true },
    });
    const waiting = new Set(members.filter((it) => !it.completedAt).map((it) => it.id));
    return signatureIds.findLast((id) => waiting.has(id));
  }

  private async row(caller: Reader, id: string): Promise<Rows.Batch> {
    const row = await this.database.prisma.batch.findUnique({
      where: { id, workspaceId: caller.workspace.id },
    });
    if (!row) throw new NotFound('batch');
    return row;
  }
}
