export { revocationSourcesOf } from '../revocation/revocation-sources.js';
export { askChainStatus, isGoodAfter } from './chain-status.js';
export { checkLongTermPossible } from './check-long-term.js';
export { collectValidationData } from './collect-validation-data.js';
export { CertificateRevoked, LongTermImpossible, ValidationDataUnobtainable } from './errors.js';
export {
  missingFrom,
  type SourceQuery,
  type ValidationData,
  type ValidationSources,
} from './validation-data.js';
