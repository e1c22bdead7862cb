import { Button, Group, Stack } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/call.js';
import { useAction } from '../../api/hooks.js';
import { FormError } from '../../components/form-submit.js';
import { PasswordField } from '../../components/password-field.js';
import { Loading } from '../../components/query-state.js';
import { CurlExample } from './curl-example.js';
import { uploadOf } from './curl-line.js';
import { DropZone } from '../../components/drop-zone.js';
import { VerificationReport } from './verification-report.js';

export function VerifyPanel(): ReactNode {
  const [file, setFile] = useState<File>();
  const [documentPassword, setPassword] = useInputState('');
  const verify = useAction(
    (body: FormData) => api('POST /v1/verifications', { body, query: { include: 'content' } }),
    {
      // Errors are shown beside the file.
      onError: () => undefined,
    },
  );
  const needsPassword = verify.error?.report?.details?.reason === 'password-required';
  const mayPass =
    verify.error && [0, 401, 409, 429, 500, 502, 503, 504].includes(verify.error.status);

  function choose(chosen: File): void {
    setFile(chosen);
    setPassword('');
    verify.mutate(uploadOf(chosen, {}));
  }

  function clear(): void {
    setFile(undefined);
    verify.reset();
  }

  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (file) verify.mutate(uploadOf(file, { documentPassword }));
      }}
    >
      <DropZone
        prompt="Drop a signed file to verify"
        file={file}
        onFile={choose}
        onRefused={clear}
      />
      <FormError error={verify.error} />
      {needsPassword && (
        <Group gap="xs" align="flex-end" wrap="nowrap">
          <PasswordField
            label="The PDF's password"
            autoComplete="new-password"
            autoFocus
            flex={1}
            value={documentPassword}
            onChange={setPassword}
          />
          <Button type="submit">Verify</Button>
        </Group>
      )}
      {mayPass && (
        <Button type="submit" variant="default">
          Try again
        </Button>
      )}
      {verify.isPending && <Loading />}
      {verify.data && file && <VerificationReport verification={verify.data} file={file} />}
      <CurlExample
        path="/v1/verifications"
        fileName={file?.name ?? 'signed.pdf'}
        options={{ documentPassword }}
      />
    </Stack>
  );
}
