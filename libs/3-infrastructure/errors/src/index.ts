export { ERROR_CODES, type ErrorName } from './error-codes.js';
export {
  CredentialRejected,
  DocumentRejected,
  type FieldFault,
  Forbidden,
  Gone,
  Internal,
  InvalidField,
  InvalidRequest,
  NotFound,
  QuotaExceeded,
  TooLarge,
  Unauthenticated,
  Unavailable,
  VersionChanged,
  WrongState,
} from './errors.js';
export { type ErrorReport, QuillgateError } from './quillgate-error.js';
export { StartupError } from './startup-error.js';
