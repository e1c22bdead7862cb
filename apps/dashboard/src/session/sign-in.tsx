import { Button, Stack, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { useSearchParams } from 'react-router';
import { api } from '../api/call.js';
import { FormError, useSubmit } from '../components/form-submit.js';
import { PasswordField } from '../components/password-field.js';
import { TextLink } from '../components/text-link.js';
import { DoorLayout } from '../shell/door-layout.js';
import { CodeInput, useCodeStep } from './code-step.js';
import { replaceSession } from './session-store.js';
import { SsoButton } from './sso/sso-button.js';

export function SignIn(): ReactNode {
  // For someone whose address and password fit more than one organization.
  const organizationId = useSearchParams()[0].get('organization') ?? undefined;
  const form = useForm({ initialValues: { email: '', password: '', code: '', organizationId } });
  const submit = useSubmit(
    form,
    ({ code, ...rest }) =>
      api('POST /dashboard/api/session', { body: { ...rest, code: code || undefined } }),
    {
      onSuccess: replaceSession,
    },
  );
  const codeStep = useCodeStep(submit);

  return (
    <DoorLayout title="Sign in">
      {/* Browsers refuse some addresses that members have, such as zoë@example.com. */}
      <form onSubmit={submit.onSubmit} noValidate>
        <Stack>
          <FormError error={codeStep.error} />
          <TextInput
            label="Email"
            type="email"
            autoComplete="username"
            required
            autoFocus
            {...form.getInputProps('email')}
          />
          <PasswordField
            label="Password"
            autoComplete="current-password"
            required
            {...form.getInputProps('password')}
          />
          {codeStep.isAsked && <CodeInput {...form.getInputProps('code')} />}
          <Button type="submit" loading={submit.isPending}>
            Sign in
          </Button>
          <TextLink to="/forgot-password">Forgot password?</TextLink>
        </Stack>
      </form>
      <SsoButton error={submit.error} />
    </DoorLayout>
  );
}
