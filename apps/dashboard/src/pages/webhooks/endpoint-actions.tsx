import { Button, List } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Webhook } from '#api-types';
import { api } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { ActionsMenu } from '../../components/actions-menu.js';
import { ConfirmDialog } from '../../components/confirm-dialog.js';
import { useDialog } from '../../components/use-dialog.js';
import { EndpointDialog, SigningSecretDialog } from './endpoint-dialog.js';

export function EndpointActions({ webhook }: { webhook: Webhook }): ReactNode {
  const { id, url, enabled } = webhook;
  const dialog = useDialog();
  const { show, close } = dialog;
  const navigate = useNavigate();
  const test = useAction(() => api('POST /v1/webhooks/{id}/test', { id }), {
    done: 'A test event is on its way.',
  });
  const enable = useAction(
    () => api('PATCH /v1/webhooks/{id}', { id, seen: webhook, body: { enabled: true } }),
    {
      done: 'The endpoint is enabled.',
    },
  );

  const disable = (
    <ConfirmDialog
      title="Disable this endpoint?"
      confirm="Disable"
      action={() => api('PATCH /v1/webhooks/{id}', { id, seen: webhook, body: { enabled: false } })}
      done="The endpoint is disabled."
      onClose={close}
    >
      <List size="sm" spacing="xs">
        <List.Item>
          Events that happen while it is disabled are never sent to it, even after you enable it
          again. They leave no delivery to retry.
        </List.Item>
        <List.Item>
          A pending delivery fails unsent when its next attempt is due, unless you have enabled the
          endpoint again by then. You can retry a failed one by hand for 30 days.
        </List.Item>
        <List.Item>
          A test or a retry by hand is still sent, once. Callbacks and other endpoints go on.
        </List.Item>
      </List>
    </ConfirmDialog>
  );
  const rotate = (
    <ConfirmDialog
      title="Rotate the signing secret?"
      confirm="Rotate"
      action={() => api('POST /v1/webhooks/{id}/rotate-secret', { id })}
      onSuccess={({ secret }) => show(<SigningSecretDialog secret={secret} onClose={close} />)}
      onClose={close}
    >
      For 24 hours, deliveries are signed with both the old secret and the new one.
    </ConfirmDialog>
  );
  const remove = (
    <ConfirmDialog
      title="Delete this endpoint?"
      confirm="Delete"
      danger
      action={async () => {
        await api('DELETE /v1/webhooks/{id}', { id });
        // This must happen before the page refreshes and finds that its endpoint is gone.
        await navigate('/webhooks', { replace: true, flushSync: true });
      }}
      done="The endpoint is deleted."
      onClose={close}
    >
      <b>{url}</b> gets no more events, and its pending deliveries are not sent.
    </ConfirmDialog>
  );

  return (
    <>
      {!enabled && (
        <Button loading={enable.isPending} onClick={() => enable.mutate()}>
          Enable again
        </Button>
      )}
      <Button variant="default" loading={test.isPending} onClick={() => test.mutate()}>
        Send a test
      </Button>
      <ActionsMenu
        of="this endpoint"
        size={36}
        actions={[
          {
            label: 'Change',
            run: () => show(<EndpointDialog webhook={webhook} dialog={dialog} />),
          },
          { label: 'Rotate the secret', run: () => show(rotate) },
          enabled && { label: 'Disable', run: () => show(disable) },
          { label: 'Delete', danger: true, run: () => show(remove) },
        ]}
      />
      {dialog.current}
    </>
  );
}
