export { type RevocationSources, revocationSourcesOf } from '../revocation/revocation-sources.js';
export { issueSandboxTimestampAuthority } from '../sandbox/sandbox-authority.js';
export { sandboxCrlFor } from '../sandbox/sandbox-crl.js';
export { answerTimestampRequest } from '../sandbox/sandbox-timestamps.js';
export { requestTimestamp } from '../timestamps/request-timestamp.js';
export {
  addSignatureTimestamp,
  SIGNATURE_TIMESTAMP_ROOM,
} from '../timestamps/signature-timestamp.js';
export {
  MAX_TIMESTAMP_SIZE,
  type Timestamp,
  TimestampFailed,
  type TimestampFailure,
  type TimestampFunction,
} from '../timestamps/timestamp.js';
export { addValidationData } from './add-validation-data.js';
export { appendValidationData } from './append-validation-data.js';
export { checkLongTermPossible } from './check-long-term.js';
export { collectValidationData } from './collect-validation-data.js';
export { CertificateRevoked, LongTermImpossible, ValidationDataUnobtainable } from './errors.js';
export type { SourceQuery, ValidationData, ValidationSources } from './validation-data.js';
