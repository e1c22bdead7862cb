export { parseCertificate, remembered } from '../certificates/parsed-once.js';
export {
  adoptCrlIndex,
  type CrlIndex,
  excerptOfCrl,
  indexCrl,
  LARGE_CRL_BYTES,
} from '../revocation/crl-index.js';
export { revocationSourcesOf } from '../revocation/revocation-sources.js';
export { askChainStatus, isGoodAfter } from './chain-status.js';
export { checkLongTermPossible } from './check-long-term.js';
export { collectForPath } from './collect-for-path.js';
export { collectValidationData } from './collect-validation-data.js';
export { CertificateRevoked, LongTermImpossible, ValidationDataUnobtainable } from './errors.js';
export type { LoadRoots } from './issuer-finder.js';
export { publishedCrl } from './published-files.js';
export {
  missingFrom,
  type SourceQuery,
  unitedData,
  type ValidationData,
  type ValidationSources,
} from './validation-data.js';
