import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { ReactNode } from 'react';
import type { WebhookDelivery } from '#api-types';
import { api } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { useSession } from '../../session/use-session.js';
import { AttemptsDialog } from './attempts-dialog.js';

export function DeliveryActions({ delivery }: { delivery: WebhookDelivery }): ReactNode {
  const { id, webhookId, attempts } = delivery;
  const { canEdit } = useSession();
  const [isOpen, { open, close }] = useDisclosure();
  const retry = useAction(
    () =>
      webhookId
        ? api('POST /v1/webhooks/{id}/deliveries/{deliveryId}/retry', {
            id: webhookId,
            deliveryId: id,
          })
        : api('POST /v1/callback-deliveries/{id}/retry', { id }),
    { done: 'It is being sent again.' },
  );
  return (
    <>
      <Button variant="default" size="xs" onClick={open}>
        Attempts ({attempts.length})
      </Button>
      {canEdit && (
        <Button
          variant="default"
          size="xs"
          loading={retry.isPending}
          onClick={() => retry.mutate()}
        >
          Retry
        </Button>
      )}
      {isOpen && <AttemptsDialog delivery={delivery} onClose={close} />}
    </>
  );
}
