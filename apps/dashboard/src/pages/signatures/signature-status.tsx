import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { StatusBadge } from '../../components/status-badge.js';
import { DONE, STATUSES } from './wording.js';

const TONES = { WAIT_SIGN: 'busy', DONE: 'good', ERROR: 'bad' } as const;

export function SignatureStatus({ signature }: { signature: Signature }): ReactNode {
  const { kind, status, error } = signature;
  if (error?.name === 'CANCELLED') return <StatusBadge tone="neutral">Cancelled</StatusBadge>;
  if (error?.details.reason === 'expired' && error.name === 'RATE_LIMITED') {
    return <StatusBadge tone="warning">Expired</StatusBadge>;
  }
  return (
    <StatusBadge tone={TONES[status]}>
      {status === 'DONE' ? DONE[kind] : STATUSES[status]}
    </StatusBadge>
  );
}
