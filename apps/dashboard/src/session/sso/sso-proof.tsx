import { Button, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import type { ApiError } from '../../api/api-error.js';
import { FormError, useSubmit } from '../../components/form-submit.js';
import { PasswordField } from '../../components/password-field.js';
import { CodeInput, useCodeStep } from '../code-step.js';

export interface Proof {
  password?: string;
  code?: string;
}

/** What a refusal asks for, if it is one that the person can answer. */
export function proofAskedBy(error: Error): keyof Proof | undefined {
  const reason = (error as ApiError).report?.details?.reason;
  if (reason === 'sso-needs-approval') return 'password';
  return reason === 'code-required' ? 'code' : undefined;
}

/** Asks for an owner's approval, or for a second factor's code, or for one after the other. */
export function SsoProof(props: {
  question: Error;
  finish: (proof: Proof) => Promise<null>;
}): ReactNode {
  const isApproval = proofAskedBy(props.question) === 'password';
  const form = useForm({ initialValues: { password: '', code: '' } });
  const submit = useSubmit(form, ({ password, code }) =>
    props.finish({ password: password || undefined, code: code || undefined }),
  );
  const codeStep = useCodeStep(submit);
  return (
    <form onSubmit={submit.onSubmit}>
      <Stack>
        <FormError error={codeStep.error} />
        {isApproval && (
          <>
            <Text style={{ overflowWrap: 'anywhere' }}>{props.question.message}</Text>
            <PasswordField
              label="Your Quillgate password"
              autoComplete="current-password"
              required
              autoFocus
              {...form.getInputProps('password')}
            />
          </>
        )}
        {(!isApproval || codeStep.isAsked) && <CodeInput {...form.getInputProps('code')} />}
        <Button type="submit" loading={submit.isPending}>
          {isApproval ? 'Approve and sign in' : 'Sign in'}
        </Button>
      </Stack>
    </form>
  );
}
