export { type Reason, type ReasonCode, type Verdict, VERIFICATION_REASONS } from './reasons.js';
export type {
  SignatureLevel,
  SignatureReport,
  SignerReport,
  VerificationContext,
  VerificationReport,
  VerificationSubject,
} from './report.js';
export { verifyDocument } from './verify-document.js';
