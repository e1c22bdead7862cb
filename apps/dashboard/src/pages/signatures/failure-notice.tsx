import { Alert, Stack, Text } from '@mantine/core';
import { IconAlertCircle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { ErrorReport, Signature } from '#api-types';
import { inWords } from '../../api/field-labels.js';
import { Mono } from '../../components/fine-print.js';
import { TONE_COLORS } from '../../components/status-badge.js';
import { adviceOn } from './error-advice.js';
import { STATE_TONES, stateOf } from './signature-state.js';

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
      color={TONE_COLORS[STATE_TONES[stateOf({ status: 'ERROR', error })]]}
      title={title}
      icon={<IconAlertCircle aria-hidden />}
    >
      <Stack gap={4}>
        <Text size="sm">{inWords(error.message)}</Text>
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
