import type { Period } from '../service.js';
import { EIDAS_START } from './certificate-claims.js';

/** The statuses of a supervised service before eIDAS, which replaced them with `granted`. */
const SUPERVISED = ['undersupervision', 'supervisionincessation', 'accredited'];
const NATIONAL = ['recognisedatnationallevel', 'setbynationallaw'];

/** Whether the service is a trust anchor. It may still not be qualified. */
export function isInForce({ status }: Period): boolean {
  return status === 'granted' || SUPERVISED.includes(status) || NATIONAL.includes(status);
}

export function hasQualifiedStatus({ status, isObscure }: Period, time: Date): boolean {
  if (isObscure) return false;
  return status === 'granted' || (time < EIDAS_START && SUPERVISED.includes(status));
}
