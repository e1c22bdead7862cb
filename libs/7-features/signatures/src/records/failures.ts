/** The kinds of `ERROR` that a list can tell apart. */
export const FAILURES = ['cancelled', 'expired', 'other'] as const;
export type Failure = (typeof FAILURES)[number];

/** The `error.code` of every signature of that kind, where they share one. */
export const FAILURE_CODES: Partial<Record<Failure, number>> = { cancelled: 9012, expired: 9009 };

const CANCELLED = `s.error @> '{"name": "CANCELLED"}'`;
// A credential's certificate can be "expired" too.
const EXPIRED = `s.error @> '{"name": "RATE_LIMITED", "details": {"reason": "expired"}}'`;

/** Conditions on a signature named `s`. */
export const FAILURE_CONDITIONS: Record<Failure, string> = {
  cancelled: CANCELLED,
  expired: EXPIRED,
  other: `NOT (${CANCELLED} OR ${EXPIRED})`,
};
