import { Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { type ReactNode, useState } from 'react';
import type { Invitation, IssuedLink, Role } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { Dialog, DialogButtons } from '../../components/dialog.js';
import { FormError, useSubmit } from '../../components/form-submit.js';
import { LinkDialog } from './link-dialog.js';
import { RoleInput } from './role-input.js';

export function InviteDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [issued, setIssued] = useState<Invitation & IssuedLink>();
  const form = useForm<{ email: string; role: Role }>({
    initialValues: { email: '', role: 'member' },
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
    <Dialog title="Invite someone" onClose={onClose}>
      <form onSubmit={submit.onSubmit}>
        <Stack>
          <TextInput
            label="Email"
            type="email"
            autoComplete="off"
            required
            withAsterisk={false}
            data-autofocus
            {...form.getInputProps('email')}
          />
          <RoleInput {...form.getInputProps('role')} />
          <FormError error={submit.error} />
          <DialogButtons submit="Create link" isPending={submit.isPending} onClose={onClose} />
        </Stack>
      </form>
    </Dialog>
  );
}
