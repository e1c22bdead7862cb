import { Checkbox, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Webhook } from '#api-types';
import { api } from '../../api/call.js';
import { requireFreeUrl } from '../../api/free-name.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { SecretDialog } from '../../components/secret-dialog.js';
import type { DialogSlot } from '../../components/use-dialog.js';

const EVENTS: Record<Webhook['events'][number], string> = {
  'signature.completed': 'A document was signed.',
  'signature.failed': 'A signature was refused, expired or was cancelled.',
  'signature_batch.completed': "All of a batch's signatures have ended.",
  'credential.expiring': 'A credential expires in 30, 7 or 1 days.',
  'credential.revoked': "A credential's certificate is revoked, and it stops signing.",
  'signing_request.sent': 'A signing request was sent.',
  'signing_request.viewed': 'A recipient opened their link.',
  'signing_request.recipient.signed': 'A recipient signed or approved.',
  'signing_request.recipient.declined': 'A recipient declined, which ends the request.',
  'signing_request.reminder.sent': 'A recipient was reminded.',
  'signing_request.completed': 'Everyone has signed or approved.',
  'signing_request.expired': 'A signing request ran out of time.',
  'signing_request.cancelled': 'A signing request was cancelled.',
  'signing_request.stalled': 'Signing fails, and a request waits for the cause to go.',
};

export function eventsOf({ events }: Webhook): string {
  return events.length === Object.keys(EVENTS).length ? 'All' : events.join(', ');
}

export function SigningSecretDialog(props: { secret: string; onClose: () => void }): ReactNode {
  return (
    <SecretDialog title="The signing secret" {...props}>
      Your server checks each delivery with it, by the Standard Webhooks scheme.
    </SecretDialog>
  );
}

/** Edits `webhook` if it is given, and otherwise adds an endpoint. */
export function EndpointDialog(props: { webhook?: Webhook; dialog: DialogSlot }): ReactNode {
  const { webhook, dialog } = props;
  const form = useForm({
    initialValues: {
      url: webhook?.url ?? '',
      events: webhook?.events ?? (Object.keys(EVENTS) as Webhook['events']),
    },
    validate: { events: (events) => (events.length > 0 ? null : 'Choose at least one event.') },
  });
  const submit = useSubmit(
    form,
    async (body): Promise<Webhook & { secret?: string }> => {
      await requireFreeUrl(body.url, webhook?.url);
      return webhook
        ? api('PATCH /v1/webhooks/{id}', { id: webhook.id, seen: webhook, body })
        : api('POST /v1/webhooks', { body });
    },
    {
      done: webhook && 'The endpoint is changed.',
      onSuccess: ({ secret }) =>
        dialog.show(secret && <SigningSecretDialog secret={secret} onClose={dialog.close} />),
    },
  );
  return (
    <FormDialog
      title={webhook ? 'Change the endpoint' : 'Add an endpoint'}
      confirm={webhook ? 'Save' : 'Add'}
      submit={submit}
      onClose={dialog.close}
    >
      <TextInput
        label="URL"
        type="url"
        description="HTTPS, at a public address."
        placeholder="https://example.com/hooks"
        required
        data-autofocus
        {...form.getInputProps('url')}
      />
      <Checkbox.Group label="Events" {...form.getInputProps('events')}>
        <Stack gap="sm" my={6}>
          {Object.entries(EVENTS).map(([event, meaning]) => (
            <Checkbox key={event} value={event} label={event} description={meaning} />
          ))}
        </Stack>
      </Checkbox.Group>
    </FormDialog>
  );
}
