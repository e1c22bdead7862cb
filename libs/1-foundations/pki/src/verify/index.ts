export { PastLimit } from '../asn1/ber.js';
export { UnsupportedAlgorithm } from '../certificates/algorithms.js';
export * from './indication.js';
export { checkValueBy, type Integrity, isIntact } from './integrity.js';
export * from './judge-signature.js';
export { cmsSignature, judgeSigner } from './judge-signer.js';
export {
  type JudgedTimestamp,
  judgeTimestamp,
  type Setting,
  standingAlone,
} from './judge-timestamp.js';
export { type Judgement, reportOn, signedDataEntry, withReason } from './judgement.js';
export * from './listed-trust.js';
export { joined, type Material, materialOf, NO_MATERIAL } from './material.js';
export {
  type Cms,
  MAX_SIGNERS,
  NoSigner,
  readCms,
  readSoleSigner,
  unreadable,
} from './read-cms.js';
export {
  type Reason,
  reason,
  type ReasonCode,
  verdictOf,
  VERIFICATION_REASONS,
  worstOf,
} from './reasons.js';
export type {
  ChainCertificate,
  EnclosedContent,
  Findings,
  RevocationReport,
  SignatureEntry,
  SignatureLevel,
  SignatureReport,
  SignedDataEntry,
  TrustContext,
  VerificationReport,
  VerificationSubject,
} from './report.js';
export { hashWeakness } from './strength.js';
export type { Stamped } from './timestamp-token.js';
export { Trust } from './trust.js';
export type { Standing } from './trust.js';
