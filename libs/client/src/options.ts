import type { QuillgateError } from './errors.js';

export interface ClientOptions {
  /** Default: `QGW_URL`, or `http://127.0.0.1:8080`. */
  url?: string;
  /** Default: `QGW_API_KEY`. */
  apiKey?: string;
  /** For an `admin` key: another of its organization's workspaces to act in. */
  workspaceId?: string;
  /** For a whole call, with its retries and waits. Default: 5 minutes. It may be `Infinity`. */
  deadlineMs?: number;
  /** How long one attempt may go without a byte sent or received. Default: 30 seconds. */
  timeoutMs?: number;
  /** Called before each wait for a retry. What it throws ends the call. */
  onRetry?: (retry: Retry) => void;
}

export interface Retry {
  error: QuillgateError;
  /** The number of the attempt that failed, starting at 1. */
  attempt: number;
  waitMs: number;
}

export interface CallOptions {
  /**
   * Aborts the call with the signal's reason. Work that the service has already accepted continues.
   */
  signal?: AbortSignal;
  deadlineMs?: number;
  /** For signatures, batches, signing requests, uploads and verifications. Default: a new one for this call. */
  idempotencyKey?: string;
}

export interface SaveOptions {
  /**
   * What `get` returned, or its ETag. If someone has edited the resource since, nothing is saved,
   * and the call throws `WrongState` with the status 412.
   */
  ifMatch?: string | object;
}

/** A method's last argument holds both these and the request's own fields. */
export function splitOptions<Fields>(
  options: (Fields & CallOptions) | undefined,
): [call: CallOptions, fields: Fields] {
  const { signal, deadlineMs, idempotencyKey, ...fields } = options ?? ({} as CallOptions);
  return [{ signal, deadlineMs, idempotencyKey }, fields as Fields];
}
