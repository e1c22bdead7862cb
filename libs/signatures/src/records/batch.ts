import type { Rows } from '#platform';

type BatchRow = Omit<Rows.Batch, 'workspaceId' | 'signer'>;

export interface Batch extends BatchRow {
  /** `DONE` once each of its own signatures has ended, however. */
  status: 'WAIT_SIGN' | 'DONE';
  reused: number;
}

export function presentBatch(row: BatchRow): Batch {
  const { id, total, done, failed, signatureIds, createdAt, completedAt } = row;
  const status = completedAt ? 'DONE' : 'WAIT_SIGN';
  const reused = signatureIds.length - total;
  return { id, status, total, done, failed, reused, signatureIds, createdAt, completedAt };
}
