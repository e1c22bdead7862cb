import { Injectable } from '@nestjs/common';
import { type AuditEntry, AuditLog, type Author } from '#accounts';
import { CompletionNotices } from '#queue';
import { Cancelled } from '../signature-errors.js';
import { Backlog, END_STEP } from './backlog.js';

export interface Cancellation {
  workspaceId: string;
  signer: string;
  ids: string[];
  /** Absent while a deleted workspace is erased: its deletion is the audit event. */
  by?: Author;
  /** The batch that is cancelled as a whole. */
  batchId?: string;
}

/** Cancels signatures, each together with its audit event. */
@Injectable()
export class Cancellations {
  constructor(
    private readonly backlog: Backlog,
    private readonly audit: AuditLog,
    private readonly notices: CompletionNotices,
  ) {}

  /** Those that have started are left alone. */
  async cancel({ workspaceId, signer, ids, by, batchId }: Cancellation): Promise<void> {
    let ofBatch: AuditEntry[] = batchId
      ? [{ action: 'signature_batch.cancelled', targetId: batchId }]
      : [];
    for (let from = 0; from < ids.length; from += END_STEP) {
      const step = ids.slice(from, from + END_STEP);
      const each = step.map((targetId): AuditEntry => {
        return { action: 'signature.cancelled', targetId, workspaceId };
      });
      const sql = by && this.audit.recording(by, each, ofBatch);
      const ended = await this.backlog.end(signer, step, new Cancelled(), { sql });
      this.notices.announce(ended);
      if (ended.length > 0) ofBatch = [];
    }
  }
}
