import { Checkbox, Fieldset, Group, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { SigningRequestTemplate } from '#api-types';
import { api } from '../../../api/call.js';
import { FormDialog } from '../../../components/form-dialog.js';
import { useSubmit } from '../../../components/form-submit.js';
import { ROLES } from '../wording.js';

interface Props {
  template: SigningRequestTemplate;
  onClose: () => void;
}

export function SendTemplateDialog({ template, onClose }: Props): ReactNode {
  const { id: templateId, name, roles } = template;
  const navigate = useNavigate();
  const form = useForm({
    initialValues: { name, draft: false, recipients: roles.map(() => ({ name: '', email: '' })) },
  });
  const submit = useSubmit(
    form,
    ({ name, draft, recipients }) => {
      const people = recipients.map((person, index) => ({
        roleName: roles[index]!.name,
        name: person.name.trim(),
        email: person.email.trim() || undefined,
      }));
      const body = { templateId, name, draft, recipients: people };
      return api('POST /v1/signing-requests', { body });
    },
    {
      onSuccess: ({ id, status }) =>
        void navigate(`/requests/${id}${status === 'DRAFT' ? '/edit' : ''}`),
    },
  );
  return (
    <FormDialog
      title={`Send ${name}`}
      confirm={form.values.draft ? 'Open the draft' : 'Send'}
      wide
      submit={submit}
      onClose={onClose}
    >
      <TextInput label="Title" required {...form.getInputProps('name')} />
      {roles.map(({ name, role = 'signer', delivery }, index) => (
        <Fieldset key={name} legend={`${name} (${ROLES[role].toLowerCase()})`} miw={0}>
          <Group grow align="flex-start">
            <TextInput
              label="Name"
              required
              autoComplete="off"
              data-autofocus={index === 0 || undefined}
              {...form.getInputProps(`recipients.${index}.name`)}
            />
            <TextInput
              label="Email"
              inputMode="email"
              required={delivery !== 'none'}
              autoComplete="off"
              {...form.getInputProps(`recipients.${index}.email`)}
            />
          </Group>
        </Fieldset>
      ))}
      <Checkbox
        label="Open it as a draft first, to preset values or change anything"
        {...form.getInputProps('draft', { type: 'checkbox' })}
      />
    </FormDialog>
  );
}
