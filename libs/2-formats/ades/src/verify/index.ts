export { type Reason, type ReasonCode, VERIFICATION_REASONS } from './reasons.js';
export type {
  SignatureLevel,
  SignatureReport,
  VerificationContext,
  VerificationReport,
} from './report.js';
export { verifyDocument } from './verify-document.js';
