export { judgeSigner } from './judge-signer.js';
export { type JudgedTimestamp, judgeTimestamp, type Setting } from './judge-timestamp.js';
export { type Judgement, reportOn } from './judgement.js';
export { type Material, materialOf, NO_MATERIAL } from './material.js';
export { type Cms, readCms, readSoleSigner, unreadable } from './read-cms.js';
export {
  type Reason,
  reason,
  type ReasonCode,
  verdictOf,
  VERIFICATION_REASONS,
  worstOf,
} from './reasons.js';
export type {
  SignatureLevel,
  SignatureReport,
  TrustContext,
  VerificationReport,
  VerificationSubject,
} from './report.js';
export { Trust } from './trust.js';
