import { NativeSelect, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Recipient, SigningRequest } from '#api-types';
import { api } from '../../../api/call.js';
import { useAction } from '../../../api/hooks.js';
import { choices } from '../../../components/choices.js';
import { FormDialog } from '../../../components/form-dialog.js';
import { useSubmit } from '../../../components/form-submit.js';
import { SecretDialog } from '../../../components/secret-dialog.js';
import { useDialog } from '../../../components/use-dialog.js';
import { LANGUAGES } from '../wording.js';

export interface PersonActions {
  /** The page must render this. */
  dialog: ReactNode;
  correct: (person: Recipient) => void;
  showLink: (person: Recipient) => void;
  /** Without a person, everyone whose turn it is. */
  remind: (person?: Recipient) => void;
  isReminding: boolean;
}

export function usePersonActions(id: string, request: SigningRequest | undefined): PersonActions {
  const { current, show, close } = useDialog();
  const link = useAction(async ({ id: recipientId, name }: Recipient) => {
    const route = 'POST /v1/signing-requests/{id}/recipients/{recipientId}/link';
    const { url } = await api(route, { id, recipientId });
    show(
      <SecretDialog title={`Link for ${name}`} secret={url} onClose={close}>
        Whoever has this link can act as {name}, so give it to no one else. Their earlier links go
        on working.
      </SecretDialog>,
    );
  });
  const remind = useAction(
    (recipientId: string | undefined) =>
      api('POST /v1/signing-requests/{id}/remind', { id, body: { recipientId } }),
    { done: 'The reminder is on its way.' },
  );
  return {
    dialog: current,
    correct: (person) => show(<CorrectDialog request={request!} person={person} onClose={close} />),
    showLink: link.mutate,
    remind: (person) => remind.mutate(person?.id),
    isReminding: remind.isPending,
  };
}

function CorrectDialog(props: {
  request: SigningRequest;
  person: Recipient;
  onClose: () => void;
}): ReactNode {
  const { request, person, onClose } = props;
  const form = useForm({
    initialValues: {
      name: person.name,
      email: person.email ?? '',
      language: person.language ?? '',
    },
  });
  const submit = useSubmit(
    form,
    ({ name, email, language }) =>
      api('PATCH /v1/signing-requests/{id}/recipients/{recipientId}', {
        id: request.id,
        seen: request,
        recipientId: person.id,
        body: {
          name: name.trim(),
          email: email.trim() || undefined,
          language: (language as Recipient['language']) || undefined,
        },
      }),
    { done: 'The correction is saved.', onSuccess: onClose },
  );
  return (
    <FormDialog title={`Correct ${person.name}`} confirm="Save" submit={submit} onClose={onClose}>
      <TextInput label="Name" required data-autofocus {...form.getInputProps('name')} />
      <TextInput
        label="Email"
        inputMode="email"
        required={person.email !== null}
        {...form.getInputProps('email')}
      />
      <NativeSelect
        label="Language"
        data={choices(LANGUAGES, person.language ? undefined : 'Not set')}
        {...form.getInputProps('language')}
      />
      <Text size="sm">
        Their old links stop working.{' '}
        {person.delivery === 'email'
          ? 'They get a new one by mail when it is their turn, which may be at once.'
          : 'Copy a new one and pass it on.'}
      </Text>
    </FormDialog>
  );
}
