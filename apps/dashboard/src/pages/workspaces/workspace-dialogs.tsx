import { Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { NewWorkspace, Workspace } from '#api-types';
import { api } from '../../api/call.js';
import { requireFreeName } from '../../api/free-name.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import type { DialogSlot } from '../../components/use-dialog.js';
import { KeySecretDialog } from '../keys/key-dialogs.js';

const NAME = { required: true, autoComplete: 'off', 'data-autofocus': true };

/** Renames `workspace` if it is given, and otherwise creates a new one. */
export function WorkspaceDialog(props: { workspace?: Workspace; dialog: DialogSlot }): ReactNode {
  const { workspace, dialog } = props;
  const form = useForm({ initialValues: { name: workspace?.name ?? '' } });
  const submit = useSubmit(
    form,
    async (body): Promise<Partial<NewWorkspace>> => {
      await requireFreeName('GET /v1/workspaces', body.name, workspace?.name);
      return workspace
        ? api('PATCH /v1/workspaces/{id}', { id: workspace.id, seen: workspace, body })
        : api('POST /v1/workspaces', { body });
    },
    {
      done: workspace && 'The workspace is renamed.',
      onSuccess: ({ apiKey }) =>
        dialog.show(apiKey && <KeySecretDialog apiKey={apiKey} onClose={dialog.close} />),
    },
  );
  return (
    <FormDialog
      title={workspace ? 'Rename the workspace' : 'Create a workspace'}
      confirm={workspace ? 'Rename' : 'Create'}
      submit={submit}
      onClose={dialog.close}
    >
      {!workspace && <Text size="sm">It comes with an API key of its own.</Text>}
      <TextInput label="Name" {...NAME} {...form.getInputProps('name')} />
    </FormDialog>
  );
}

export function DeleteWorkspaceDialog(props: {
  workspace: Workspace;
  onClose: () => void;
}): ReactNode {
  const {
    workspace: { id, name },
    onClose,
  } = props;
  const form = useForm({
    initialValues: { typed: '' },
    validate: { typed: (typed) => (typed.trim() === name.trim() ? null : 'This is not its name.') },
  });
  const submit = useSubmit(form, () => api('DELETE /v1/workspaces/{id}', { id }), {
    done: 'The workspace is deleted.',
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title="Delete this workspace?"
      confirm="Delete for good"
      danger
      submit={submit}
      onClose={onClose}
    >
      <Text>
        The keys of <b>{name}</b> stop working, and its credentials, documents and signatures are
        erased. This cannot be undone.
      </Text>
      <TextInput label="Type its name to confirm" {...NAME} {...form.getInputProps('typed')} />
    </FormDialog>
  );
}
