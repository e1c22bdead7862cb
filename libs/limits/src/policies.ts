import type { Limits, RequestClass } from '#accounts';

export const MINUTE_SECONDS = 60;

/** One sliding window: at most `limit` requests in any `seconds`. */
export interface Policy {
  name: string;
  scope: 'key' | 'org';
  limit: number;
  seconds: number;
}

const WINDOWS = [
  { suffix: 'key', scope: 'key', seconds: MINUTE_SECONDS },
  { suffix: 'org', scope: 'org', seconds: MINUTE_SECONDS },
  { suffix: 'key-burst', scope: 'key', seconds: 1 },
  { suffix: 'org-burst', scope: 'org', seconds: 1 },
] as const;

export function policiesOf(limits: Limits, requestClass: RequestClass): Policy[] {
  return WINDOWS.flatMap(({ suffix, scope, seconds }) => {
    const name = `${requestClass}-${suffix}` as const;
    const limit = limits[name];
    return limit === undefined ? [] : { name, scope, limit, seconds };
  });
}
