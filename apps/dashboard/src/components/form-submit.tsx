import { Alert } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconAlertCircle } from '@tabler/icons-react';
import { type ReactNode, type SubmitEventHandler, useRef, useState } from 'react';
import { useAction } from '../api/hooks.js';
import { queryClient } from '../api/query-client.js';

export interface Submit {
  onSubmit: SubmitEventHandler<HTMLFormElement>;
  isPending: boolean;
  /** The error for `FormError` to show, unless the form's fields already show it. */
  error: Error | null;
}

/** A path is a name, or names and indexes with dots between them. */
function hasPath(values: unknown, path: string): boolean {
  const [name = '', ...rest] = path.split('.');
  if (typeof values !== 'object' || values === null || !(name in values)) return false;
  return rest.length === 0 || hasPath(values[name as keyof typeof values], rest.join('.'));
}

/** The browser takes spaces for an answer to a required input. */
function blanksIn(form: HTMLFormElement): string[] {
  const inputs = form.querySelectorAll<HTMLInputElement>(
    '[required][data-path]:not([type=password])',
  );
  return [...inputs].filter(({ value }) => /^\s+$/.test(value)).map(({ dataset }) => dataset.path!);
}

interface SubmitOptions<Result> {
  done?: string;
  onSuccess?: (result: Result) => void;
  /** The part of the body that holds some of the form's values. */
  within?: string;
}

/**
 * Submits a form, and shows each error in the response's `details.fields` on the input of that
 * name.
 */
export function useSubmit<Values extends Record<string, unknown>, Result>(
  form: UseFormReturnType<Values>,
  send: (values: Values) => Promise<Result>,
  { within, ...options }: SubmitOptions<Result> = {},
): Submit {
  const [error, setError] = useState<Error | null>(null);
  const isBusy = useRef(false);
  const action = useAction(send, {
    ...options,
    onError: (failure) => {
      // The answer may only have been lost. The lists then show what was created.
      if (failure.status === 0) void queryClient.invalidateQueries();
      const faults = (failure.fields ?? []).map(({ field, message }) => ({
        field: within ? field.replace(`${within}.`, '') : field,
        message,
      }));
      const own = faults.filter(({ field }) => hasPath(form.getValues(), field));
      form.setErrors(
        Object.fromEntries(own.map(({ field, message }) => [field, `This ${message}.`])),
      );
      // In a long form, the field may be out of sight.
      if (own[0]) form.getInputNode(own[0].field)?.focus();
      if (own.length === 0 || own.length < faults.length) setError(failure);
    },
  });
  const onSubmit = form.onSubmit((_, event) => {
    // A second Enter can come before React has disabled the button.
    if (isBusy.current) return;
    setError(null);
    const blanks = blanksIn(event!.target as HTMLFormElement);
    for (const path of blanks) form.setFieldError(path, 'This must not be blank.');
    if (blanks[0]) return form.getInputNode(blanks[0])?.focus();
    isBusy.current = true;
    action.mutate(form.getValues(), { onSettled: () => (isBusy.current = false) });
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
