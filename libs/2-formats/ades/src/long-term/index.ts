export { revocationSourcesOf } from '../revocation/revocation-sources.js';
export { addValidationData } from './add-validation-data.js';
export { appendValidationData } from './append-validation-data.js';
export { askChainStatus, isGoodAfter } from './chain-status.js';
export { checkLongTermPossible } from './check-long-term.js';
export { collectValidationData } from './collect-validation-data.js';
export { CertificateRevoked, LongTermImpossible, ValidationDataUnobtainable } from './errors.js';
export type { SourceQuery, ValidationData, ValidationSources } from './validation-data.js';
