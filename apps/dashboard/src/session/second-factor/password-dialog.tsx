import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { FormDialog } from '../../components/form-dialog.js';
import { useSubmit } from '../../components/form-submit.js';
import { OwnPassword } from './own-password.js';

interface Props<Result> {
  title: string;
  /** The button's label: a verb. */
  confirm: string;
  danger?: boolean;
  action: (body: { password: string }) => Promise<Result>;
  /** The notification to show on success. */
  done?: string;
  /** Default: `onClose`. */
  onSuccess?: (result: Result) => void;
  onClose: () => void;
  /** Describes what confirming will do. */
  children: ReactNode;
}

/** Runs `action` once the member has given their password. */
export function PasswordDialog<Result>(props: Props<Result>): ReactNode {
  const { action, done, onSuccess = props.onClose, children, ...dialog } = props;
  const form = useForm({ initialValues: { password: '' } });
  const submit = useSubmit(form, action, { done, onSuccess });
  return (
    <FormDialog {...dialog} submit={submit}>
      <div>{children}</div>
      <OwnPassword data-autofocus {...form.getInputProps('password')} />
    </FormDialog>
  );
}
