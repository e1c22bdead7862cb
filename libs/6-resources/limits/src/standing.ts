import { MINUTE_SECONDS, type Policy } from './policies.js';
import type { CountReply } from './scripts.js';

export interface WindowStanding {
  limit: number;
  remaining: number;
  /** Until the window next frees a place. 0 when it is empty. */
  freesInMs: number;
}

export interface Refusal {
  violatedPolicies: string[];
  /** The whole seconds after which the same request passes. */
  retryAfter: number;
  /** The full window that frees last, or the tightest if only the open calls are too many. */
  window: WindowStanding;
}

/** Where a caller stands once its request was counted, refused or only looked at. */
export interface Standing {
  /** Unix time by Redis's clock. */
  nowMs: number;
  /** The 60-second window with the least left. */
  tightest: WindowStanding;
  refusal?: Refusal;
}

export function standingOf(policies: Omit<Policy, 'scope'>[], reply: CountReply): Standing {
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

/** Of two with as much left, the one that frees later: waiting for it is enough for both. */
function tightestOf(windows: WindowStanding[]): WindowStanding {
  return windows.reduce((a, b) =>
    (b.remaining - a.remaining || a.freesInMs - b.freesInMs) < 0 ? b : a,
  );
}
