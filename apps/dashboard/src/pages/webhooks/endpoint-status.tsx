import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Webhook } from '#api-types';
import { StatusBadge } from '../../components/status-badge.js';
import { Time } from '../../components/time.js';

const DISABLED_BY = {
  manual: 'It was disabled by hand.',
  gone: 'It was disabled because your server answered 410 Gone.',
  failing: 'It was disabled after 72 hours of nothing but failure.',
};

export function EndpointStatus({ webhook }: { webhook: Webhook }): ReactNode {
  const { disabledReason, failingSince } = webhook;
  if (disabledReason) {
    return (
      <StatusBadge tone={disabledReason === 'manual' ? 'neutral' : 'bad'}>Disabled</StatusBadge>
    );
  }
  if (failingSince) return <StatusBadge tone="warning">Failing</StatusBadge>;
  return <StatusBadge tone="good">Enabled</StatusBadge>;
}

export function EndpointTrouble({ webhook }: { webhook: Webhook }): ReactNode {
  const { disabledReason, failingSince } = webhook;
  if (disabledReason) {
    return (
      <Alert color="yellow" role="status" title="This endpoint gets no events">
        {DISABLED_BY[disabledReason]} Events that happen before it is enabled again are not sent
        later.
      </Alert>
    );
  }
  return (
    failingSince && (
      <Alert color="yellow" role="status" title="Deliveries are failing">
        None has arrived since <Time value={failingSince} />. They are retried, and after 72 hours
        of failure the endpoint is disabled.
      </Alert>
    )
  );
}
