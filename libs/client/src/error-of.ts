import type { ErrorReport } from './api-types.js';
import * as errors from './errors.js';

const CLASSES: Record<ErrorReport['name'], typeof errors.ApiError> = {
  INTERNAL: errors.InternalError,
  INVALID_REQUEST: errors.InvalidRequest,
  UNAUTHENTICATED: errors.Unauthenticated,
  FORBIDDEN: errors.Forbidden,
  NOT_FOUND: errors.NotFound,
  DOCUMENT_REJECTED: errors.DocumentRejected,
  CREDENTIAL_REJECTED: errors.CredentialRejected,
  TOO_LARGE: errors.TooLarge,
  IDEMPOTENCY_CONFLICT: errors.IdempotencyConflict,
  RATE_LIMITED: errors.RateLimited,
  UNAVAILABLE: errors.Unavailable,
  OUTCOME_UNKNOWN: errors.OutcomeUnknown,
  CANCELLED: errors.Cancelled,
  WRONG_STATE: errors.WrongState,
  QUOTA_EXCEEDED: errors.QuotaExceeded,
};

/** An unknown code, from a newer service, becomes a plain `ApiError`. */
export function errorOf(report: ErrorReport, status?: number): errors.ApiError {
  return new (CLASSES[report.name] ?? errors.ApiError)(report, status);
}
