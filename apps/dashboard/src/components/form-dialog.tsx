import { Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Dialog, DialogButtons } from './dialog.js';
import { FormError, type useSubmit } from './form-submit.js';

interface Props {
  title: string;
  /** The button's label: a verb. */
  confirm: string;
  submit: ReturnType<typeof useSubmit>;
  danger?: boolean;
  wide?: boolean;
  onClose: () => void;
  /** The fields. */
  children: ReactNode;
}

export function FormDialog(props: Props): ReactNode {
  const { title, confirm, submit, danger, wide, onClose, children } = props;
  return (
    <Dialog title={title} size={wide ? 'lg' : '30rem'} onClose={onClose}>
      <form onSubmit={submit.onSubmit}>
        <Stack>
          {children}
          <FormError error={submit.error} />
          <DialogButtons
            submit={confirm}
            isPending={submit.isPending}
            danger={danger}
            onClose={onClose}
          />
        </Stack>
      </form>
    </Dialog>
  );
}
