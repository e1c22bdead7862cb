import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { ApiError } from '../api/api-error.js';
import type { Submit } from '../components/form-submit.js';

/** The service asks for a code by refusing a sign-in. That first refusal is not shown as an error. */
export function useCodeStep({ error }: Submit): { isAsked: boolean; error: Error | null } {
  const [question, setQuestion] = useState<Error>();
  if (!question && error instanceof ApiError && error.report?.details?.reason === 'code-required') {
    setQuestion(error);
  }
  return { isAsked: question !== undefined, error: error === question ? null : error };
}

export function CodeInput(props: TextInputProps): ReactNode {
  return (
    <TextInput
      label="Code"
      description="From your authenticator app, or one of your recovery codes."
      autoComplete="one-time-code"
      spellCheck={false}
      required
      autoFocus
      {...props}
    />
  );
}
