import type { ReactNode } from 'react';
import type { Signature } from '#api-types';
import { StatusBadge } from '../../components/status-badge.js';
import { STATE_TONES, stateOf } from './signature-state.js';
import { stateLabelOf } from './wording.js';

export function SignatureStatus({ signature }: { signature: Signature }): ReactNode {
  return (
    <StatusBadge tone={STATE_TONES[stateOf(signature)]}>{stateLabelOf(signature)}</StatusBadge>
  );
}
