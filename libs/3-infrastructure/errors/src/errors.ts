import { formatBytes } from '#data';
import { type ErrorDetails, QuillgateError } from './quillgate-error.js';

export interface FieldFault {
  field: string;
  /** Completes a sentence that starts with the field's name. */
  message: string;
}

export class Internal extends QuillgateError {
  constructor(cause: unknown) {
    super('INTERNAL', 'Something went wrong in the service. Please report it.', { cause });
  }
}

export class InvalidRequest extends QuillgateError {
  constructor(fields: FieldFault[], status: 400 | 408 | 415 = 400) {
    const message = fields.map((fault) => `${fault.field} ${fault.message}.`).join(' ');
    super('INVALID_REQUEST', message, { status, details: { fields } });
  }
}

export class InvalidField extends InvalidRequest {
  constructor(field: string, message: string, status?: 400 | 408 | 415) {
    super([{ field, message }], status);
  }
}

export class Unauthenticated extends QuillgateError {
  constructor(message: string) {
    super('UNAUTHENTICATED', message, { headers: { 'WWW-Authenticate': 'Bearer' } });
  }
}

export class Forbidden extends QuillgateError {
  constructor(reason: string, message: string) {
    super('FORBIDDEN', message, { details: { reason } });
  }
}

export class NotFound extends QuillgateError {
  constructor(what: string) {
    super('NOT_FOUND', `There is no such ${what}.`);
  }
}

export class Gone extends QuillgateError {
  constructor(what: string) {
    super('NOT_FOUND', `The ${what} was deleted, or is past its retention.`, { status: 410 });
  }
}

export class DocumentRejected extends QuillgateError {
  constructor(reason: string, message: string) {
    super('DOCUMENT_REJECTED', message, { details: { reason } });
  }
}

export class CredentialRejected extends QuillgateError {
  constructor(
    readonly reason: string,
    message: string,
    details: ErrorDetails = {},
  ) {
    super('CREDENTIAL_REJECTED', message, { details: { reason, ...details } });
  }
}

export class TooLarge extends QuillgateError {
  constructor(what: string, limitBytes: number) {
    super('TOO_LARGE', `The limit for ${what} is ${formatBytes(limitBytes)}.`, {
      details: { limitBytes },
    });
  }
}

export class Unavailable extends QuillgateError {
  constructor(message: string, details: ErrorDetails, cause?: unknown) {
    super('UNAVAILABLE', message, { details, retryAfter: 2, cause });
  }
}

export class WrongState extends QuillgateError {
  constructor(message: string) {
    super('WRONG_STATE', message);
  }
}

/** `If-Match` does not name the current version. */
export class VersionChanged extends QuillgateError {
  constructor(
    reason = 'changed',
    message = 'It was changed since you read it, so nothing was saved. Get it, and try again.',
  ) {
    super('WRONG_STATE', message, { status: 412, details: { reason } });
  }
}

export class QuotaExceeded extends QuillgateError {
  constructor(quota: string, limit: number, message: string) {
    super('QUOTA_EXCEEDED', message, { details: { quota, limit } });
  }
}
