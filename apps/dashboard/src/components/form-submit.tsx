import { Alert, Button, Group } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { IconAlertCircle } from '@tabler/icons-react';
import { type ReactNode, type SubmitEventHandler, useEffect, useRef, useState } from 'react';
import { inWords, sentencesOf } from '../api/field-labels.js';
import { useAction } from '../api/hooks.js';
import { queryClient } from '../api/query-client.js';

export interface Submit {
  onSubmit: SubmitEventHandler<HTMLFormElement>;
  isPending: boolean;
  /** The error for `FormError` to show, unless the form's fields already show it. */
  error: Error | null;
}

/** In a long form it may be out of sight, and the browser would show it without its message. */
function reveal(input: HTMLElement | null): void {
  input?.focus({ preventScroll: true });
  input?.scrollIntoView({ block: 'center' });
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
  /** The path of the input for a field of the API, where their names differ. */
  pathOf?: (field: string) => string;
}

/**
 * Submits a form, and shows each error in the response's `details.fields` on the input of that
 * name.
 */
export function useSubmit<Values extends Record<string, unknown>, Result>(
  form: UseFormReturnType<Values>,
  send: (values: Values) => Promise<Result>,
  { pathOf = (field) => field, ...options }: SubmitOptions<Result> = {},
): Submit {
  const [error, setError] = useState<Error | null>(null);
  const isBusy = useRef(false);
  const element = useRef<HTMLFormElement>(null);
  // Only its own: the page behind a dialog may have an input of the same name.
  const inputAt = (path: string): HTMLElement | null =>
    element.current!.querySelector(`[data-path="${CSS.escape(path)}"]`);
  const action = useAction(send, {
    ...options,
    onError: (failure) => {
      // The answer may only have been lost. The lists then show what was created.
      if (failure.status === 0) void queryClient.invalidateQueries();
      const faults = (failure.fields ?? []).map((fault) => ({
        ...fault,
        path: pathOf(fault.field),
      }));
      const own = faults.filter(({ path }) => inputAt(path));
      const others = faults.filter((fault) => !own.includes(fault));
      form.setErrors(
        Object.fromEntries(own.map(({ path, message }) => [path, `This ${inWords(message)}.`])),
      );
      if (own[0]) reveal(inputAt(own[0].path));
      if (own.length === 0) setError(failure);
      else if (others.length > 0) setError(new Error(sentencesOf(others)));
    },
  });
  const onSubmit = form.onSubmit((_, event) => {
    // A second Enter can come before React has disabled the button.
    if (isBusy.current) return;
    setError(null);
    element.current = event!.target as HTMLFormElement;
    const blanks = blanksIn(element.current);
    for (const path of blanks) form.setFieldError(path, 'This must not be blank.');
    if (blanks[0]) return reveal(inputAt(blanks[0]));
    isBusy.current = true;
    action.mutate(form.getValues(), { onSettled: () => (isBusy.current = false) });
  });
  return { onSubmit, isPending: action.isPending, error };
}

/** It scrolls into view when it appears. */
export function FormError({ error }: { error: Error | null }): ReactNode {
  const alert = useRef<HTMLDivElement>(null);
  useEffect(() => void alert.current?.scrollIntoView({ block: 'nearest' }), [error?.message]);
  return (
    error && (
      <Alert
        ref={alert}
        color="red"
        icon={<IconAlertCircle size={18} aria-hidden />}
        p="sm"
        // Clear of the header above, and with the form's buttons below.
        style={{ scrollMarginBlock: '5rem' }}
      >
        {error.message}
      </Alert>
    )
  );
}

/** Ends a form that stands on a page, and not in a dialog. */
export function SaveButton({ submit, children }: { submit: Submit; children: string }): ReactNode {
  return (
    <>
      <FormError error={submit.error} />
      <Group>
        <Button type="submit" loading={submit.isPending}>
          {children}
        </Button>
      </Group>
    </>
  );
}
