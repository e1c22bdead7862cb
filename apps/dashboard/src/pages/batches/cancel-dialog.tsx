import { notifications } from '@mantine/notifications';
import type { ReactNode } from 'react';
import { api } from '../../api/call.js';
import { queryClient } from '../../api/query-client.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { countsOf } from './batch-progress.js';

/** The API answers with the batch even if nothing was left to cancel, so the counts must tell. */
async function cancel(id: string): Promise<string> {
  const before = await api('GET /v1/signature-batches/{id}', { id });
  const batch = await api('POST /v1/signature-batches/{id}/cancel', { id });
  const count = batch.cancelled - before.cancelled;
  if (count > 0)
    return `${count === 1 ? '1 signature was' : `${count} signatures were`} cancelled.`;
  void queryClient.invalidateQueries();
  const cause =
    batch.status === 'DONE'
      ? 'the batch has already ended'
      : 'the rest have started, or belong to an earlier request';
  throw new Error(`Nothing was cancelled, because ${cause}: ${countsOf(batch)}.`);
}

export function CancelDialog({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  return (
    <ConfirmDialog
      title="Cancel this batch?"
      confirm="Cancel the batch"
      danger
      action={() => cancel(id)}
      onSuccess={(message) => notifications.show({ message, color: 'green' })}
      onClose={onClose}
    >
      Its signatures that have not started end without being signed or billed. The others go on, and
      so do those that it reuses from an earlier request.
    </ConfirmDialog>
  );
}
