import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { FormDialog } from './form-dialog.js';
import { useSubmit } from './form-submit.js';

interface Props<Result> {
  title: string;
  /** The button's label: a verb. */
  confirm: string;
  danger?: boolean;
  action: () => Promise<Result>;
  /** The notification to show on success. */
  done?: string;
  /** Runs after `onClose`. */
  onSuccess?: (result: Result) => void;
  onClose: () => void;
  /** Describes what confirming will do. */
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
    <FormDialog title={title} confirm={confirm} danger={danger} submit={submit} onClose={onClose}>
      <div>{children}</div>
    </FormDialog>
  );
}
