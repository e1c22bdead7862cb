import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { api } from '../../api/call.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { useDialog } from '../../components/use-dialog.js';
import { useSession } from '../../session/use-session.js';
import { DownloadButton } from './download-button.js';
import { EraseDialog, mayHoldReference, ReleaseDialog } from './erase-dialogs.js';

export function SignatureActions({ signature }: { signature: Signature }): ReactNode {
  const { id, status } = signature;
  const { canEdit } = useSession();
  const dialog = useDialog();
  const waits = status === 'WAIT_SIGN';

  const cancel = (
    <ConfirmDialog
      title="Cancel this signature?"
      confirm="Cancel the signature"
      danger
      action={() => api('POST /v1/signatures/{id}/cancel', { id })}
      done="The signature is cancelled."
      onClose={dialog.close}
    >
      It ends without being signed or billed, and your webhooks are told. One that has started can
      no longer be cancelled.
    </ConfirmDialog>
  );
  const erase = <EraseDialog signature={signature} onClose={dialog.close} />;
  const release = <ReleaseDialog signature={signature} onClose={dialog.close} />;

  const isErased = signature.erasedAt !== undefined;
  return (
    <>
      {isErased && <Text>Its content has been erased.</Text>}
      {canEdit && !isErased && (
        <Button variant="default" onClick={() => dialog.show(waits ? cancel : erase)}>
          {waits ? 'Cancel signature' : 'Erase content'}
        </Button>
      )}
      {canEdit && isErased && mayHoldReference(signature) && (
        <Button variant="default" onClick={() => dialog.show(release)}>
          Free its reference
        </Button>
      )}
      {status === 'DONE' && !isErased && <DownloadButton signature={signature} />}
      {dialog.current}
    </>
  );
}
