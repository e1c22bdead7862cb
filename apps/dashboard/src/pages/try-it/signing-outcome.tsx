import { Alert, Group } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { FormError } from '../../components/form-submit.js';
import { TextLink } from '../../components/text-link.js';
import { DownloadButton } from '../signatures/download-button.js';
import { FailureNotice } from '../signatures/failure-notice.js';
import { WaitingNotice } from '../signatures/waiting-notice.js';
import { DONE } from '../signatures/wording.js';
import type { Signing } from './use-signing.js';

export function SigningOutcome({
  signing: { kind, signature, callError },
}: {
  signing: Signing;
}): ReactNode {
  const report = callError?.report;
  const hasAdvice = report?.details?.signatureId ?? report?.name === 'QUOTA_EXCEEDED';
  const failure = hasAdvice ? report : signature?.error;
  if (failure) return <FailureNotice error={failure} kind={kind} />;
  if (!signature) return <FormError error={callError} />;

  const details = <TextLink to={`/signatures/${signature.id}`}>Open the {kind}</TextLink>;
  if (signature.status === 'WAIT_SIGN') {
    return (
      <>
        {callError ? <FormError error={callError} /> : <WaitingNotice signature={signature} />}
        <div>{details}</div>
      </>
    );
  }
  return (
    <Alert color="green" title={DONE[kind]} icon={<IconCircleCheck aria-hidden />}>
      <Group>
        <DownloadButton signature={signature} />
        {details}
      </Group>
    </Alert>
  );
}
