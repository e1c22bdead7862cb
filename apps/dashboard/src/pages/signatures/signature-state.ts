import type { Routes, Signature } from '#api-types';

/** What people tell apart. To the API, the last three are all `ERROR`. */
export const STATES = {
  WAIT_SIGN: 'Waiting',
  DONE: 'Signed',
  failed: 'Failed',
  cancelled: 'Cancelled',
  expired: 'Expired',
};
type State = keyof typeof STATES;

export const STATE_TONES = {
  WAIT_SIGN: 'busy',
  DONE: 'good',
  failed: 'bad',
  cancelled: 'neutral',
  expired: 'warning',
} as const;

export function stateOf({ status, error }: Pick<Signature, 'status' | 'error'>): State {
  if (status !== 'ERROR') return status;
  if (error?.name === 'CANCELLED') return 'cancelled';
  return error?.name === 'RATE_LIMITED' && error.details.reason === 'expired'
    ? 'expired'
    : 'failed';
}

/** The list's filter for a state. The API's own statuses pass as they are. */
export function queryOf(state: string): Routes['GET /v1/signatures']['query'] {
  if (state === 'failed') return { failure: 'other' };
  if (state === 'cancelled' || state === 'expired') return { failure: state };
  return { status: state as Signature['status'] };
}
