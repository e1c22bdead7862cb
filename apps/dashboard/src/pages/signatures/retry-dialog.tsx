import { Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { PasswordField } from '../../components/password-field.js';

interface Props {
  title: string;
  retry: (body: { documentPassword?: string }) => Promise<{ id: string }>;
  /** Called with the new signature or batch. */
  onRetried: (id: string) => void;
  onClose: () => void;
  /** Describes what retrying will do. */
  children: ReactNode;
}

export function RetryDialog({ title, retry, onRetried, onClose, children }: Props): ReactNode {
  const form = useForm({ initialValues: { documentPassword: '' } });
  const submit = useSubmit(
    form,
    ({ documentPassword }) => retry({ documentPassword: documentPassword || undefined }),
    {
      done: 'The retry is accepted.',
      onSuccess: ({ id }) => {
        onClose();
        onRetried(id);
      },
    },
  );
  return (
    <FormDialog title={title} confirm="Retry" submit={submit} onClose={onClose}>
      <Text>{children}</Text>
      <PasswordField
        label="Document password"
        description="Only if it was sent with one. Passwords are not kept."
        autoComplete="off"
        {...form.getInputProps('documentPassword')}
      />
    </FormDialog>
  );
}
