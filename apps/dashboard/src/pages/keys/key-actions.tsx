import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ApiKey } from '#api-types';
import { api } from '../../api/call.js';
import { ActionsMenu } from '../../components/actions-menu.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { useDialog } from '../../components/use-dialog.js';
import { DeliveryDialog } from './delivery-dialog.js';
import { DeleteKeyDialog, KeySecretDialog } from './key-dialogs.js';

export function KeyActions({ apiKey }: { apiKey: ApiKey }): ReactNode {
  const { id, name, secretHint, oldSecretExpiresAt } = apiKey;
  const { current, show, close } = useDialog();

  const regenerate = (
    <ConfirmDialog
      title="Regenerate this key?"
      confirm="Regenerate"
      action={() => api('POST /v1/api-keys/{id}/regenerate', { id })}
      onSuccess={(issued) => show(<KeySecretDialog apiKey={issued} onClose={close} />)}
      onClose={close}
    >
      <b>{name}</b> gets a new secret. The old one works for another 24 hours, unless you expire it
      sooner.
    </ConfirmDialog>
  );
  const expire = (
    <ConfirmDialog
      title="Expire the old secret?"
      confirm="Expire"
      danger
      action={() => api('POST /v1/api-keys/{id}/expire', { id })}
      done="The old secret has expired."
      onClose={close}
    >
      Only the secret of <b>{name}</b> that ends in {secretHint} goes on working.
    </ConfirmDialog>
  );

  return (
    <>
      <Button
        variant="default"
        size="xs"
        onClick={() => show(<DeliveryDialog apiKey={apiKey} onClose={close} />)}
      >
        Change delivery
      </Button>
      <ActionsMenu
        of={name}
        actions={[
          { label: 'Regenerate', run: () => show(regenerate) },
          oldSecretExpiresAt !== null && {
            label: 'Expire the old secret',
            run: () => show(expire),
          },
          {
            label: 'Delete',
            danger: true,
            run: () => show(<DeleteKeyDialog apiKey={apiKey} onClose={close} />),
          },
        ]}
      />
      {current}
    </>
  );
}
