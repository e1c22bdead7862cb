import { Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { Dialog, DialogButtons } from './dialog.js';
import { FormError, useSubmit } from './form-submit.js';

interface Props<Result> {
  title: string;
  /** The button's label: a verb. */
  confirm: string;
  danger?: boolean;
  action: () => Promise<Result>;
  /** Announced on success. */
  done?: string;
  /** Runs after `onClose`. */
  onSuccess?: (result: Result) => void;
  onClose: () => void;
  /** What will happen. */
  children: ReactNode;
}

/** Runs `action` once confirmed. If that fails, it stays open and says why. */
export function ConfirmDialog<Result>(props: Props<Result>): ReactNode {
  const { title, confirm, danger, action, done, onSuccess, onClose, children } = props;
  const submit = useSubmit(useForm({ initialValues: {} }), action, {
    done,
    onSuccess: (result) => {
      onClose();
      onSuccess?.(result);
    },
  });
  return (
    <Dialog title={title} onClose={onClose}>
      <form onSubmit={submit.onSubmit}>
        <Stack>
          <div>{children}</div>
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
