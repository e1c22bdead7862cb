import { Button, Stack, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link as RouterLink, Navigate, useLocation, useNavigate } from 'react-router';
import type { Link } from '#dashboard-routes';
import { api } from '../api/call.js';
import { FormError, useSubmit } from '../components/form-submit.js';
import { PasswordField } from '../components/password-field.js';
import { QueryState } from '../components/query-state.js';
import { DoorLayout } from '../shell/door-layout.js';
import { CodeInput, useCodeStep } from './code-step.js';
import { NEW_PASSWORD } from './new-password.js';
import { replaceSession } from './session-store.js';
import { requiringOrganizationId } from './sso/memory.js';

const WORDING = {
  invitation: { title: 'Accept your invitation', submit: 'Join' },
  reset: { title: 'Choose a new password', submit: 'Set password' },
  'sign-in': { title: 'Sign in', submit: 'Open the dashboard' },
};

/**
 * The page that every join link opens. The token is in the URL's fragment, which browsers never
 * send to a server.
 */
export function Join(): ReactNode {
  const token = useLocation().hash.slice(1);
  const link = useQuery({
    queryKey: ['link', token],
    queryFn: () => api('POST /dashboard/api/links/inspect', { body: { token } }),
    staleTime: 'static',
    gcTime: 0,
  });

  const organizationId = requiringOrganizationId(link.error);
  if (organizationId) return <Navigate to={`/sso/${organizationId}`} replace />;
  if (link.error && [400, 404, 410].includes(link.error.status)) {
    return (
      <DoorLayout title="This link no longer works">
        <Text mb="md">
          It has been used or withdrawn, has expired, or was not copied whole. An owner or admin of
          your organization can give you a new one.
        </Text>
        <Button component={RouterLink} to="/" variant="default">
          Go to sign-in
        </Button>
      </DoorLayout>
    );
  }
  return (
    <DoorLayout title={link.data ? WORDING[link.data.kind].title : 'Opening your link'}>
      <QueryState query={link}>
        {(data) => <Accept key={token} link={data} token={token} />}
      </QueryState>
    </DoorLayout>
  );
}

function Accept({ link, token }: { link: Link; token: string }): ReactNode {
  const { kind, email, role, organization } = link;
  const navigate = useNavigate();
  const form = useForm({ initialValues: { name: '', password: '', code: '' } });
  const submit = useSubmit(
    form,
    ({ name, password, code }) =>
      api('POST /dashboard/api/links/accept', {
        body: {
          token,
          name: name.trim() || undefined,
          password: password || undefined,
          code: code || undefined,
        },
      }),
    {
      onSuccess: (session) => {
        replaceSession(session);
        void navigate('/', { replace: true });
      },
    },
  );
  const codeStep = useCodeStep(submit);

  return (
    <form onSubmit={submit.onSubmit}>
      <Stack>
        <Text>
          You will be signed in to <b>{organization.name}</b> as {role === 'member' ? 'a' : 'an'}{' '}
          {role}.
        </Text>
        <FormError error={codeStep.error} />
        <TextInput label="Email" autoComplete="username" value={email} readOnly variant="filled" />
        {kind === 'invitation' && (
          <TextInput
            label="Your name"
            autoComplete="name"
            required
            {...form.getInputProps('name')}
          />
        )}
        {kind !== 'sign-in' && (
          <PasswordField label="Password" {...NEW_PASSWORD} {...form.getInputProps('password')} />
        )}
        {codeStep.isAsked && <CodeInput {...form.getInputProps('code')} />}
        <Button type="submit" loading={submit.isPending} autoFocus={kind === 'sign-in'}>
          {WORDING[kind].submit}
        </Button>
      </Stack>
    </form>
  );
}
