import { Injectable } from '@nestjs/common';
import type { Author, Caller, Reader } from '#accounts';
import { MIB } from '#data';
import { cutPage, type Page, type Precondition } from '#database';
import type { StoredFile } from '#documents';
import { Gone, WrongState } from '#errors';
import { Deadline } from '#lifecycle';
import { MAX_WAIT_SECONDS } from './admit/admissions.js';
import { OutcomeWaiter } from './admit/outcome-waiter.js';
import { SignedValues } from './levels/signed-values.js';
import { editablePartOf } from './records/editable-part.js';
import type { SignatureFilter } from './records/list-indexes.js';
import { SignatureLists } from './records/signature-lists.js';
import { SignatureRecords } from './records/signature-records.js';
import type { Metadata } from './records/signature-row.js';
import { presentSignature, type Signature } from './records/signature.js';
import { detachedSizeOf, type Shown, SignedFiles } from './records/signed-files.js';
import { Cancellations } from './schedule/cancellations.js';

const CANCEL_STEP = 500;
/** Of detached signatures. Clients parse a page as one text. */
const MAX_PAGE_BYTES = 32 * MIB;

/** How long a client will wait for a signature to end. */
export interface Patience {
  waitSeconds: number;
  hungUp: AbortSignal;
}

export function deadlineOf({ waitSeconds }: Patience): Deadline {
  return Deadline.in(Math.min(waitSeconds, MAX_WAIT_SECONDS) * 1000);
}

/** What a client can do with a signature that exists. */
@Injectable()
export class Signatures {
  constructor(
    private readonly records: SignatureRecords,
    private readonly lists: SignatureLists,
    private readonly files: SignedFiles,
    private readonly cancellations: Cancellations,
    private readonly waiter: OutcomeWaiter,
    private readonly values: SignedValues,
  ) {}

  /** As an event shows it. */
  async get(caller: Reader, id: string): Promise<Signature> {
    return this.files.forEvent(await this.records.get(caller.workspace.id, id));
  }

  async show(caller: Reader, id: string, includeFile = false, patience?: Patience): Promise<Shown> {
    let row = await this.records.get(caller.workspace.id, id);
    if (patience) row = await this.waiter.wait(row, deadlineOf(patience), patience.hungUp);
    const shown = await this.files.show(row, includeFile);
    if (row.status === 'WAIT_SIGN' && row.level !== 'B' && row.startedAt) {
      shown.signature.lastFailure = await this.values.lastFault(id);
    }
    return shown;
  }

  async list(caller: Caller, filter: SignatureFilter): Promise<Page<Shown>> {
    const whole = await this.lists.list(caller.workspace.id, filter);
    const page = cutPage(whole, detachedSizeOf, MAX_PAGE_BYTES);
    return { ...page, data: await this.files.showAll(page.data) };
  }

  async content(caller: Caller, id: string): Promise<StoredFile> {
    return this.files.of(await this.records.get(caller.workspace.id, id));
  }

  /** The trace in which a signature, or a batch, was admitted. */
  traceparentOf(id: string): Promise<string | null> {
    return this.records.traceparentOf(id);
  }

  /** Cancelling again is no error, so that a client can retry it. */
  async cancel(caller: Caller, id: string): Promise<Signature> {
    const { workspaceId, signer } = await this.records.get(caller.workspace.id, id);
    await this.cancellations.cancel({ workspaceId, signer, ids: [id], by: caller });
    const row = await this.records.get(caller.workspace.id, id);
    if (row.error?.name === 'CANCELLED') return presentSignature(row);
    throw new WrongState(`The signature has already ${row.completedAt ? 'ended' : 'started'}.`);
  }

  /** Cancels all that have not started in a workspace, or those of one of its keys. */
  async cancelWaiting(
    workspaceId: string,
    { apiKeyId, by }: { apiKeyId?: string; by?: Author } = {},
  ): Promise<void> {
    const filter: SignatureFilter = { status: 'WAIT_SIGN', apiKeyId, limit: CANCEL_STEP };
    do {
      const { data, nextCursor } = await this.lists.list(workspaceId, filter);
      for (const signer of new Set(data.map((row) => row.signer))) {
        const ids = data.filter((row) => row.signer === signer).map((row) => row.id);
        await this.cancellations.cancel({ workspaceId, signer, ids, by });
      }
      filter.after = nextCursor ?? undefined;
    } while (filter.after);
  }

  async cancelWaitingOfKey(by: Author, apiKeyId: string): Promise<void> {
    const workspaceId = await this.records.workspaceOfKey(apiKeyId);
    if (workspaceId) await this.cancelWaiting(workspaceId, { apiKeyId, by });
  }

  async change(
    caller: Caller,
    id: string,
    { metadata }: { metadata?: Metadata | null },
    precondition: Precondition,
  ): Promise<Shown> {
    const row = await this.records.get(caller.workspace.id, id);
    if (row.erasedAt) throw new Gone("signature's metadata");
    precondition.check(editablePartOf(row));
    const expected = precondition.isOpen ? undefined : row.metadata;
    if (metadata !== undefined)
      await this.records.setMetadata(caller, id, metadata ?? {}, expected);
    return this.show(caller, id);
  }

  async erase(caller: Caller, id: string, releaseReference = false): Promise<void> {
    const { completedAt } = await this.records.get(caller.workspace.id, id);
    if (!completedAt) throw new WrongState('The signature is still waiting. Cancel it first.');
    await this.records.erase(caller, id);
    if (releaseReference) await this.records.releaseReference(caller, id);
  }
}
