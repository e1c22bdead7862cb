import { Button, Card, Group, Stack } from '@mantine/core';
import { matchesField, useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { api } from '../../api/call.js';
import { FormError, useSubmit } from '../../components/form-submit.js';
import { PageHeader } from '../../components/page-header.js';
import { PasswordField } from '../../components/password-field.js';
import { NEW_PASSWORD } from '../../session/new-password.js';
import { useSession } from '../../session/use-session.js';

export default function ChangePassword(): ReactNode {
  const { member } = useSession();
  const form = useForm({
    initialValues: { currentPassword: '', newPassword: '', repeated: '' },
    validate: { repeated: matchesField('newPassword', 'This differs from the new password.') },
  });
  const submit = useSubmit(
    form,
    ({ repeated, ...body }) => api('POST /dashboard/api/password', { body }),
    { done: 'Your password is changed.', onSuccess: form.reset },
  );

  return (
    <>
      <PageHeader
        title="Change password"
        description={`For ${member.email}. This ends your other sessions, and the open invitations and reset links that you made.`}
      />
      <Card maw="30rem">
        <form onSubmit={submit.onSubmit}>
          {/* Tells a password manager which entry to update. */}
          <input hidden readOnly autoComplete="username" value={member.email} />
          <Stack>
            <FormError error={submit.error} />
            <PasswordField
              label="Current password"
              description="Leave it empty if you have never set one."
              autoComplete="current-password"
              {...form.getInputProps('currentPassword')}
            />
            <PasswordField
              label="New password"
              {...NEW_PASSWORD}
              {...form.getInputProps('newPassword')}
            />
            <PasswordField
              label="Repeat it"
              {...NEW_PASSWORD}
              description={undefined}
              {...form.getInputProps('repeated')}
            />
            <Group>
              <Button type="submit" loading={submit.isPending}>
                Change password
              </Button>
            </Group>
          </Stack>
        </form>
      </Card>
    </>
  );
}
