import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import type { Signature } from '#api-types';
import { api } from '../../api/call.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { RetryDialog } from './retry-dialog.js';
import { stateOf } from './signature-state.js';

/** Shows nothing unless the signature expired. */
export function RetryButton({ signature }: { signature: Signature }): ReactNode {
  const { id, erasedAt, retryId } = signature;
  const { canEdit } = useSession();
  const navigate = useNavigate();
  const dialog = useDialog();
  if (stateOf(signature) !== 'expired') return null;

  const retry = (
    <RetryDialog
      title="Retry this signature?"
      retry={(body) =>
        api('POST /v1/signatures/{id}/retry', { id, body, headers: { Prefer: 'respond-async' } })
      }
      onRetried={(newId) => void navigate(`/signatures/${newId}`)}
      onClose={dialog.close}
    >
      A new signature joins the queue, with the same document and options.
    </RetryDialog>
  );
  return (
    <>
      {retryId && (
        <Button variant="default" component={Link} to={`/signatures/${retryId}`}>
          Show its retry
        </Button>
      )}
      {canEdit && !erasedAt && <Button onClick={() => dialog.show(retry)}>Retry signature</Button>}
      {dialog.current}
    </>
  );
}
