import { ApiError, ConnectionFailed, type QuillgateError } from '../errors.js';
import type { Answer } from './exchange.js';

const FIRST_BACK_OFF_MS = 500;
const MAX_BACK_OFF_MS = 15_000;
/** Jitter added to `Retry-After`, so that calls refused together do not retry together. */
const MAX_SPREAD_MS = 500;

const NEVER_SENT = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/;
/** An untrusted certificate, or a server that speaks another protocol. */
const MISCONFIGURED = /CERT|_VERIFY_|^ERR_(TLS|SSL)_|^EPROTO$|^HPE_/;

export interface Failure {
  error: QuillgateError;
  answer?: Answer;
}

export function mayPassLater({ error, answer }: Failure): boolean {
  if (!answer) return !(error instanceof ConnectionFailed && MISCONFIGURED.test(error.reason));
  const advice = answer.headers['qgw-should-retry'];
  if (advice !== undefined) return advice === 'true';
  return answer.status === 408 || answer.status === 429 || answer.status >= 500;
}

/** For a retryable failure: whether the service may have carried out the request. */
export function mayHaveActed({ error, answer }: Failure): boolean {
  if (!answer) return !(error instanceof ConnectionFailed && NEVER_SENT.test(error.reason));
  if (error instanceof ApiError && error.details.outcome === 'unknown') return true;
  return answer.status >= 500 && answer.headers['qgw-should-retry'] !== 'true';
}

/** @param attempt The number of the attempt that failed, starting at 1. */
export function retryDelayMs(answer: Answer | undefined, attempt: number): number {
  const asked = retryAfterMs(answer);
  if (asked > 0) return asked + Math.random() * MAX_SPREAD_MS;
  const ceiling = Math.min(MAX_BACK_OFF_MS, FIRST_BACK_OFF_MS * 2 ** (attempt - 1));
  return (ceiling * (1 + Math.random())) / 2;
}

/** 0 without the header. A proxy may give it as a date. */
export function retryAfterMs(answer: Answer | undefined): number {
  const text = answer?.headers['retry-after'] ?? '';
  const ms = /^[\d.]+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - Date.now();
  return ms > 0 ? ms : 0;
}
