import type { Rows } from '#database';

type BatchRow = Omit<Rows.Batch, 'workspaceId' | 'signer' | 'eventSentEarly' | 'retryOf'>;

export interface Batch extends BatchRow {
  /** `DONE` once all its members have ended, whether they succeeded or failed. */
  status: 'WAIT_SIGN' | 'DONE';
}

export function presentBatch(row: BatchRow): Batch {
  const { id, total, reused, signatureIds, createdAt, completedAt } = row;
  const status = completedAt ? 'DONE' : 'WAIT_SIGN';
  return { id, status, total, ...progressOf(row), reused, signatureIds, createdAt, completedAt };
}

/** How many members have ended. Reused ones may have done so before the batch was accepted. */
export type BatchProgress = Pick<Batch, 'done' | 'failed' | 'cancelled' | 'expired'>;

export function progressOf(counts: Partial<BatchProgress>): BatchProgress {
  const { done = 0, failed = 0, cancelled = 0, expired = 0 } = counts;
  return { done, failed, cancelled, expired };
}

/** A batch, as the response to its POST shows it. */
export function presentAccepted(
  row: Pick<BatchRow, 'id' | 'signatureIds' | 'reused' | 'createdAt'>,
  counts: Partial<BatchProgress> = {},
): Batch {
  const total = row.signatureIds.length;
  const progress = progressOf(counts);
  const completedAt = progress.done + progress.failed === total ? row.createdAt : null;
  return presentBatch({ ...row, ...progress, total, completedAt });
}
