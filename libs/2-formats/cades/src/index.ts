export { addValidationData } from './add-validation-data.js';
export { cades } from './cades.js';
export { decoded, isPadding, looksLikeCms } from './encodings.js';
export { takesSigner, withSigner } from './envelope.js';
export { type Raising, raiseCades } from './raise-cades.js';
export { judgeCms } from './verify/judge-cms.js';
export { extendCadesSigners, raiseSigner } from './extend/extend-signers.js';
