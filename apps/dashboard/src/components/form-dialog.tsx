import { Button, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Dialog } from './dialog.js';
import { FormError, type Submit } from './form-submit.js';

interface Props {
  title: string;
  /** The button's label: a verb. */
  confirm: string;
  /** The other button's label. */
  dismiss?: string;
  submit: Submit;
  danger?: boolean;
  wide?: boolean;
  onClose: () => void;
  /** The fields. */
  children: ReactNode;
}

/** While it saves it cannot be closed, so that its outcome is always seen. */
export function FormDialog(props: Props): ReactNode {
  const { title, confirm, submit, danger, wide, onClose, children } = props;
  const { dismiss = confirm.startsWith('Cancel') ? 'Keep it' : 'Cancel' } = props;
  return (
    <Dialog
      title={title}
      size={wide ? 'lg' : '30rem'}
      isHeld={submit.isPending}
      closeOnClickOutside={false}
      onClose={onClose}
    >
      <form onSubmit={submit.onSubmit}>
        <Stack>
          {children}
          <FormError error={submit.error} />
          <Group justify="flex-end" gap="xs" mt="xs">
            <Button variant="default" disabled={submit.isPending} onClick={onClose}>
              {dismiss}
            </Button>
            <Button type="submit" color={danger ? 'red' : undefined} loading={submit.isPending}>
              {confirm}
            </Button>
          </Group>
        </Stack>
      </form>
    </Dialog>
  );
}
