import { Alert, Stack, Text } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ErrorReport, Signature } from '#api-types';
import { Mono } from '../../components/fine-print.js';
import { adviceOn } from './error-advice.js';

export function FailureNotice({
  error,
  kind,
}: {
  error: ErrorReport;
  kind?: Signature['kind'];
}): ReactNode {
  const { title, remedy } = adviceOn(error, kind);
  return (
    <Alert
      color={error.name === 'CANCELLED' ? 'gray' : 'red'}
      title={title}
      icon={<IconAlertCircle aria-hidden />}
    >
      <Stack gap={4}>
        <Text size="sm">{error.message}</Text>
        <Text size="sm">
          <b>What to do:</b> {remedy}
        </Text>
        <Mono>
          {[error.code, error.name, error.details.reason as string].filter(Boolean).join(' · ')}
        </Mono>
      </Stack>
    </Alert>
  );
}
