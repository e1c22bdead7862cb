import { Button, Center, Code, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import { QRCodeSVG } from 'qrcode.react';
import type { ReactNode } from 'react';
import type { TotpSetup } from '#dashboard-routes';
import { api } from '../../api/call.js';
import { FormError, useSubmit } from '../../components/form-submit.js';
import { QueryState } from '../../components/query-state.js';
import { CodeInput } from '../code-step.js';
import { OwnPassword } from './own-password.js';

interface Props {
  onEnabled: (recoveryCodes: string[]) => void;
}

export function SetUpForm({ onEnabled }: Props): ReactNode {
  // Each call makes another secret, so it is not repeated while the form is open.
  const setup = useQuery({
    queryKey: ['second-factor-setup'],
    queryFn: () => api('POST /dashboard/api/second-factor/setup'),
    staleTime: 'static',
    gcTime: 0,
  });
  return (
    <QueryState query={setup}>{(data) => <Fields {...data} onEnabled={onEnabled} />}</QueryState>
  );
}

function Fields({ secret, uri, onEnabled }: Props & TotpSetup): ReactNode {
  const form = useForm({ initialValues: { code: '', password: '' } });
  const submit = useSubmit(
    form,
    (values) => api('POST /dashboard/api/second-factor/enable', { body: { ...values, secret } }),
    { onSuccess: ({ recoveryCodes }) => onEnabled(recoveryCodes) },
  );
  return (
    <form onSubmit={submit.onSubmit}>
      <Stack>
        <Text size="sm">Scan this with an authenticator app, or type the key below into it.</Text>
        <Center>
          <QRCodeSVG value={uri} size={220} marginSize={4} title="QR code for your app" />
        </Center>
        <Code ta="center" p="xs" data-key style={{ userSelect: 'all' }}>
          {secret.match(/.{4}/g)!.join(' ')}
        </Code>
        <CodeInput
          description="The six digits that the app then shows."
          inputMode="numeric"
          autoFocus={false}
          {...form.getInputProps('code')}
        />
        <OwnPassword {...form.getInputProps('password')} />
        <FormError error={submit.error} />
        <Button type="submit" loading={submit.isPending}>
          Turn on
        </Button>
      </Stack>
    </form>
  );
}
