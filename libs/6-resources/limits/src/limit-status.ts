import { MINUTE_SECONDS, type Policy } from './policies.js';
import type { CountReply } from './scripts.js';

export interface WindowStatus {
  limit: number;
  remaining: number;
  /** The time until the window's usage next drops. 0 when it is empty. */
  freesInMs: number;
}

export interface Refusal {
  violatedPolicies: string[];
  /** The whole seconds after which the same request passes. */
  retryAfter: number;
  /**
   * The full window that stays full longest or, if only the open calls are at their limit, the
   * tightest.
   */
  window: WindowStatus;
}

/** A caller's rate limit status after its request was counted, refused or only inspected. */
export interface LimitStatus {
  /** Unix time by Redis's clock. */
  nowMs: number;
  /** The 60-second window with the fewest requests remaining. */
  tightest: WindowStatus;
  refusal?: Refusal;
}

export function statusOf(policies: Omit<Policy, 'scope'>[], reply: CountReply): LimitStatus {
  const [now, counted, leasesFull, found] = reply;
  const windows = policies.map(({ name, limit, seconds }, index) => {
    const [used, freesIn] = found[index] as [number, number];
    const remaining = Math.max(0, limit - used - counted);
    const freesInMs = used === 0 ? counted * seconds * 1000 : freesIn / 1000;
    return { name, seconds, limit, remaining, freesInMs, wasFull: used >= limit };
  });
  const tightest = tightestOf(windows.filter(({ seconds }) => seconds === MINUTE_SECONDS));
  const nowMs = now / 1000;
  const full = windows.filter(({ wasFull }) => wasFull);
  if (full.length === 0 && !leasesFull) return { nowMs, tightest };

  const violatedPolicies = full.map(({ name }) => name);
  if (leasesFull) violatedPolicies.push('sign-concurrent');
  const window = full.length > 0 ? tightestOf(full) : tightest;
  const retryAfter = full.length > 0 ? Math.ceil(window.freesInMs / 1000) : 1;
  return { nowMs, tightest, refusal: { violatedPolicies, retryAfter, window } };
}

/** On a tie, picks the window that frees later: waiting for it is enough for both. */
function tightestOf(windows: WindowStatus[]): WindowStatus {
  return windows.reduce((a, b) =>
    (b.remaining - a.remaining || a.freesInMs - b.freesInMs) < 0 ? b : a,
  );
}
