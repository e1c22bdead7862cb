import { Checkbox, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { ApiKey, IssuedApiKey } from '#api-types';
import { api } from '../../api/call.js';
import { requireFreeName } from '../../api/free-name.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { SecretDialog } from '../../components/secret-dialog.js';
import type { DialogSlot } from '../../components/use-dialog.js';

export function KeySecretDialog(props: { apiKey: IssuedApiKey; onClose: () => void }): ReactNode {
  const { apiKey, onClose } = props;
  return (
    <SecretDialog title="Your API key" secret={apiKey.secret} onClose={onClose}>
      This is the secret of <b>{apiKey.name}</b>. Send it as the bearer token of each request.
    </SecretDialog>
  );
}

export function NewKeyDialog({ dialog }: { dialog: DialogSlot }): ReactNode {
  const form = useForm<Pick<ApiKey, 'name' | 'role'>>({
    initialValues: { name: '', role: 'integration' },
  });
  const create = async (body: typeof form.values): Promise<IssuedApiKey> => {
    await requireFreeName('GET /v1/api-keys', body.name);
    return api('POST /v1/api-keys', { body });
  };
  const submit = useSubmit(form, create, {
    onSuccess: (key) => dialog.show(<KeySecretDialog apiKey={key} onClose={dialog.close} />),
  });
  return (
    <FormDialog title="Create an API key" confirm="Create" submit={submit} onClose={dialog.close}>
      <TextInput
        label="Name"
        placeholder="What will use it"
        required
        data-autofocus
        {...form.getInputProps('name')}
      />
      <Radio.Group label="Role" {...form.getInputProps('role')}>
        <Stack gap="sm" mt={6}>
          <Radio
            value="integration"
            label="Integration"
            description="Signs, verifies, and manages webhooks and templates in this workspace."
          />
          <Radio
            value="admin"
            label="Admin"
            description="Also changes keys, credentials and settings, in every workspace."
          />
        </Stack>
      </Radio.Group>
    </FormDialog>
  );
}

export function DeleteKeyDialog(props: { apiKey: ApiKey; onClose: () => void }): ReactNode {
  const { apiKey, onClose } = props;
  const form = useForm({ initialValues: { cancelWaiting: false } });
  const submit = useSubmit(
    form,
    (query) => api('DELETE /v1/api-keys/{id}', { id: apiKey.id, query }),
    {
      done: 'The key is deleted.',
      onSuccess: onClose,
    },
  );
  return (
    <FormDialog title="Delete this key?" confirm="Delete" danger submit={submit} onClose={onClose}>
      <Text>
        <b>{apiKey.name}</b> stops working within 2 seconds, for good.
      </Text>
      <Checkbox
        label="Also cancel its waiting signatures"
        description="Choose this if the key has leaked. Otherwise they are still signed."
        {...form.getInputProps('cancelWaiting', { type: 'checkbox' })}
      />
    </FormDialog>
  );
}
