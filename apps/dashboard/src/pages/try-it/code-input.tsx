import { Button, Group, TextInput, type TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { api } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { FinePrint } from '../../components/fine-print.js';

export function CodeInput({
  credentialId,
  ...input
}: TextInputProps & { credentialId: string }): ReactNode {
  const send = useAction(() => api('POST /v1/credentials/{id}/otp', { id: credentialId }));
  return (
    <div>
      <Group gap="xs" align="flex-end" wrap="nowrap">
        <TextInput
          label="One-time code"
          autoComplete="one-time-code"
          flex={1}
          required
          {...input}
        />
        <Button variant="default" loading={send.isPending} onClick={() => send.mutate()}>
          Send a code
        </Button>
      </Group>
      <div role="status">
        <FinePrint>
          {!send.data
            ? 'This credential demands a new code for each signature.'
            : send.data.otp
              ? `The sandbox's code is ${send.data.otp}.`
              : 'The provider has sent a code.'}
        </FinePrint>
      </div>
    </div>
  );
}
