import { Alert } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconAlertCircle } from '@tabler/icons-react';
import { type ReactNode, type SubmitEventHandler, useState } from 'react';
import { useAction } from '../api/hooks.js';

export interface Submit {
  onSubmit: SubmitEventHandler<HTMLFormElement>;
  isPending: boolean;
  /** The error for `FormError` to show, unless the form's fields already show it. */
  error: Error | null;
}

/**
 * Submits a form, and shows each error in the response's `details.fields` on the input of that
 * name.
 */
export function useSubmit<Values extends Record<string, unknown>, Result>(
  form: UseFormReturnType<Values>,
  send: (values: Values) => Promise<Result>,
  options: { done?: string; onSuccess?: (result: Result) => void } = {},
): Submit {
  const [error, setError] = useState<Error | null>(null);
  const action = useAction(send, {
    ...options,
    onError: (failure) => {
      const faults = failure.fields ?? [];
      const own = faults.filter(({ field }) => field in form.getValues());
      form.setErrors(
        Object.fromEntries(own.map(({ field, message }) => [field, `This ${message}.`])),
      );
      if (own.length === 0 || own.length < faults.length) setError(failure);
    },
  });
  const onSubmit = form.onSubmit(() => {
    if (action.isPending) return;
    setError(null);
    action.mutate(form.getValues());
  });
  return { onSubmit, isPending: action.isPending, error };
}

export function FormError({ error }: { error: Error | null }): ReactNode {
  return (
    error && (
      <Alert color="red" icon={<IconAlertCircle size={18} aria-hidden />} p="sm">
        {error.message}
      </Alert>
    )
  );
}
