const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

/** A delivery is retried this long, and a webhook that only fails this long is disabled. */
export const GIVE_UP_AFTER_MS = 72 * HOUR;

/** The wait after the first failure, the second, and so on. The last one repeats. */
const WAITS_MS = [
  5 * SECOND,
  15 * SECOND,
  MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  30 * MINUTE,
  HOUR,
  2 * HOUR,
  4 * HOUR,
  6 * HOUR,
];
const JITTER = 0.2;

export interface Failures {
  failures: number;
  firstFailedAt: Date;
}

/** The last attempt comes at the very end of the 72 hours. Null after that one. */
export function nextAttemptAt(
  { failures, firstFailedAt }: Failures,
  now: Date,
  random = Math.random(),
): Date | null {
  const end = firstFailedAt.getTime() + GIVE_UP_AFTER_MS;
  if (now.getTime() >= end) return null;
  const wait = WAITS_MS[Math.min(failures, WAITS_MS.length) - 1] as number;
  return new Date(Math.min(end, now.getTime() + wait * (1 + JITTER * (2 * random - 1))));
}
