export type * from './admit/signature-request.js';
export {
  MAX_BUNDLED_DOCUMENTS,
  MAX_EXPIRES_SECONDS,
  MIN_EXPIRES_SECONDS,
} from './admit/signature-request.js';
export * from './admit/submissions.js';
export * from './batches.js';
export * from './extend/extension-request.js';
export * from './records/batch-files.js';
export * from './levels/level-checks.js';
export * from './levels/level-work.js';
export * from './queue-view.js';
export type { Batch } from './records/batch.js';
export { type Failure, FAILURES } from './records/failures.js';
export type { SignatureFilter } from './records/list-indexes.js';
export { type Level, LEVELS, type Metadata } from './records/signature-row.js';
export { presentSignature, type Signature } from './records/signature.js';
export type { Shown } from './records/signed-files.js';
export * from './records/signed-files.js';
export * from './retry/kept-options.js';
export * from './retry/retries.js';
export type { RetryRequest } from './retry/retry-request.js';
export * from './schedule/end-restored.js';
export * from './schedule/scheduler.js';
export * from './schedule/signer-health.js';
export * from './schedule/signer-states.js';
export * from './sign/leases.js';
export * from './sign/signing-job.js';
export * from './sign/stored-document.js';
export { SignatureErased, SignatureFailed } from './signature-errors.js';
export * from './service-signatures.js';
export * from './signatures.js';
export * from './signatures.module.js';
export * from './signer-controls.js';
export * from './stamp-previews.js';
export * from './templates.js';
export * from './usage.js';
export { AuthorityClient } from './levels/authority-client.js';
export { editablePartOf } from './records/editable-part.js';
