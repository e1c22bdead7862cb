import type { ErrorReport } from './api-types.js';

/**
 * The base class of all SDK errors, except an `AbortSignal`'s reason, a `TypeError` for misuse, and
 * the system's own errors from opening or writing a file.
 */
export class QuillgateError extends Error {
  /** Set once a signature was accepted. Unless it has failed, `signatures.result` can fetch it. */
  signatureId?: string;
  /** The request's idempotency key. Repeating the request with it cannot create anything twice. */
  idempotencyKey?: string;

  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

/** No complete response arrived, so the request may or may not have been carried out. */
export class ConnectionFailed extends QuillgateError {
  constructor(
    origin: string,
    /** Node's code, such as `ECONNREFUSED`. */
    readonly reason: string,
  ) {
    super(`${origin} did not answer (${reason}).`);
  }
}

/**
 * A response that is not from Quillgate, such as a proxy's. Its body is dropped, since it could
 * echo the API key.
 */
export class UnexpectedAnswer extends QuillgateError {
  constructor(readonly status: number) {
    super(`The answer, with status ${status}, is not that of a Quillgate API.`);
  }
}

/** Its `cause` is the failure that was being retried, if there was one. */
export class DeadlineExceeded extends QuillgateError {
  constructor(deadlineMs: number, cause: Error | undefined) {
    const last = cause ? ` The last attempt: ${cause.message}` : '';
    super(`The call could not finish within ${deadlineMs} ms.${last}`, cause && { cause });
  }
}

/**
 * A change with `ifMatch` got no answer, and its retry found the resource changed. That may well be
 * the first attempt's own change: get the resource to see. Its `cause` is the 412.
 */
export class SaveUnconfirmed extends QuillgateError {
  constructor(cause: Error) {
    super(
      'The change may have been saved: its answer was lost, and the retry found a newer version. Get the resource to see.',
      { cause },
    );
  }
}

export class ChecksumMismatch extends QuillgateError {}

/** A `Blob` could not be read for an attempt. That attempt created nothing. */
export class FileUnreadable extends QuillgateError {
  constructor(
    readonly file: Blob,
    cause: unknown,
  ) {
    const name = (file as Partial<File>).name || 'The file';
    super(`${name} was changed, removed or made unreadable after it was opened.`, { cause });
  }
}

export class InvalidWebhook extends QuillgateError {}

/** An error of the API, or the one that ended a signature. */
export class ApiError extends QuillgateError {
  readonly code: number;
  readonly details: Record<string, unknown>;
  readonly requestId?: string;

  constructor(
    { code, message, details, requestId }: ErrorReport & { requestId?: string },
    /** Absent where the error was read from an ended signature. */
    readonly status?: number,
  ) {
    super(message);
    this.code = code;
    this.details = details;
    this.requestId = requestId;
    this.signatureId = details.signatureId as string | undefined;
  }
}

export class InternalError extends ApiError {}
export class InvalidRequest extends ApiError {}
export class Unauthenticated extends ApiError {}
export class Forbidden extends ApiError {}
export class NotFound extends ApiError {}
export class DocumentRejected extends ApiError {}
export class CredentialRejected extends ApiError {}
export class TooLarge extends ApiError {}
export class IdempotencyConflict extends ApiError {}
export class RateLimited extends ApiError {}
export class Unavailable extends ApiError {}
export class OutcomeUnknown extends ApiError {}
export class Cancelled extends ApiError {}
export class WrongState extends ApiError {}
/** `details.quota` names the quota. The SDK does not retry, since room must be freed first. */
export class QuotaExceeded extends ApiError {}
