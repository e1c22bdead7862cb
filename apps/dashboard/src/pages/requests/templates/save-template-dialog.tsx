import { Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { Recipient, SigningRequest } from '#api-types';
import type { ApiError } from '../../../api/api-error.js';
import { api } from '../../../api/call.js';
import { requireFreeName } from '../../../api/free-name.js';
import { FormDialog } from '../../../components/form-dialog.js';
import { useSubmit } from '../../../components/form-submit.js';
import { formOf, optionsInput, partInput } from '../draft/draft-input.js';
import type { Draft } from '../draft/draft.js';
import { faultsOf } from '../draft/faults.js';

const ROLE_NAMES = { signer: 'Signer', approver: 'Approver', cc: 'Copy' };

interface Props {
  name: string;
  people: Pick<Recipient, 'name' | 'role'>[];
  save: (name: string, roleNames: string[]) => Promise<unknown>;
  onClose: () => void;
}

function SaveTemplateDialog({ name, people, save, onClose }: Props): ReactNode {
  const roleNames = people.map(({ role }, index) => {
    const number = people.slice(0, index + 1).filter((each) => each.role === role).length;
    return `${ROLE_NAMES[role]} ${number}`;
  });
  const form = useForm({
    initialValues: { name, roleNames },
    validate: ({ roleNames: names }) =>
      Object.fromEntries(
        names.map((each, index) => [
          `roleNames.${index}`,
          names.findIndex((other) => other.trim() === each.trim()) < index
            ? 'Each role needs a name of its own.'
            : null,
        ]),
      ),
  });
  const create = async (values: typeof form.values): Promise<unknown> => {
    await requireFreeName('GET /v1/signing-request-templates', values.name);
    return save(values.name, values.roleNames);
  };
  const submit = useSubmit(form, create, {
    done: 'The template is saved. Find it under Requests, From a template.',
    onSuccess: onClose,
  });
  return (
    <FormDialog title="Save as template" confirm="Save" submit={submit} onClose={onClose}>
      <Text size="sm">
        A template keeps the documents, fields and options. In place of people it has roles, such as
        Tenant.
      </Text>
      <TextInput label="Template’s name" required data-autofocus {...form.getInputProps('name')} />
      {people.map((person, index) => (
        <TextInput
          key={index}
          label={`Role of ${person.name.trim() || `person ${index + 1}`}`}
          required
          maxLength={255}
          {...form.getInputProps(`roleNames.${index}`)}
        />
      ))}
    </FormDialog>
  );
}

export function DraftAsTemplate(props: { draft: Draft; onClose: () => void }): ReactNode {
  const { draft, onClose } = props;
  const { credentialId, ...options } = optionsInput(draft);

  function save(name: string, roleNames: string[]): Promise<unknown> {
    const roles = draft.people.map((person, index) => ({
      name: roleNames[index],
      ...partInput(draft, person),
    }));
    const body = formOf({ ...options, name, roles }, draft.documents);
    return api('POST /v1/signing-request-templates', { body }).catch((error: ApiError) => {
      const messages = faultsOf(draft, error).map(({ message }) => message);
      throw new Error(messages.join(' '));
    });
  }

  return (
    <SaveTemplateDialog name={options.name!} people={draft.people} save={save} onClose={onClose} />
  );
}

export function RequestAsTemplate(props: {
  request: SigningRequest;
  onClose: () => void;
}): ReactNode {
  const { id: signingRequestId, name, recipients } = props.request;
  return (
    <SaveTemplateDialog
      name={name}
      people={recipients}
      save={(name, roleNames) =>
        api('POST /v1/signing-request-templates', { body: { name, signingRequestId, roleNames } })
      }
      onClose={props.onClose}
    />
  );
}
