import type { Rows } from '#database';

type BatchRow = Omit<Rows.Batch, 'workspaceId' | 'signer' | 'eventSentEarly' | 'retryOf'>;

export interface Batch extends BatchRow {
  /** `DONE` once all its members have ended, whether they succeeded or failed. */
  status: 'WAIT_SIGN' | 'DONE';
}

export function presentBatch(row: BatchRow): Batch {
  const { id, total, done, failed, reused, signatureIds, createdAt, completedAt } = row;
  const status = completedAt ? 'DONE' : 'WAIT_SIGN';
  return { id, status, total, done, failed, reused, signatureIds, createdAt, completedAt };
}

/** How many members have ended. Reused ones may have done so before the batch was accepted. */
export type BatchProgress = Pick<Batch, 'done' | 'failed'>;

/** A batch, as the response to its POST shows it. */
export function presentAccepted(
  row: Pick<BatchRow, 'id' | 'signatureIds' | 'reused' | 'createdAt'>,
  { done = 0, failed = 0 }: Partial<BatchProgress> = {},
): Batch {
  const total = row.signatureIds.length;
  const completedAt = done + failed === total ? row.createdAt : null;
  return presentBatch({ ...row, total, done, failed, completedAt });
}
