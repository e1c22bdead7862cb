import { TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import type { Invitation, IssuedLink, Role } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { LinkDialog } from './link-dialog.js';
import { RoleInput } from './roles.js';

interface Props {
  /** Whom to invite again. */
  invitee?: Invitation;
  onClose: () => void;
}

export function InviteDialog({ invitee, onClose }: Props): ReactNode {
  const [issued, setIssued] = useState<Invitation & IssuedLink>();
  const form = useForm<{ email: string; role: Role }>({
    initialValues: { email: invitee?.email ?? '', role: invitee?.role ?? 'member' },
  });
  const submit = useSubmit(form, (body) => api('POST /dashboard/api/invitations', { body }), {
    onSuccess: setIssued,
  });

  if (issued) {
    return (
      <LinkDialog title="Invitation link" email={issued.email} link={issued} onClose={onClose} />
    );
  }
  return (
    <FormDialog title="Invite someone" confirm="Create link" submit={submit} onClose={onClose}>
      <TextInput
        label="Email"
        type="email"
        autoComplete="off"
        required
        data-autofocus
        {...form.getInputProps('email')}
      />
      <RoleInput {...form.getInputProps('role')} />
    </FormDialog>
  );
}
