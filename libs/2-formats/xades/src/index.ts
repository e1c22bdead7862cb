export type { XadesOptions } from './check-options.js';
export { raiseXades } from './raise/raise-xades.js';
export { addProperties, inspectXades } from './raise/signature-file.js';
export { PROFILE_NAMES } from './sign/profiles.js';
export { type DataReference, fileReference } from './sign/references.js';
export { type PreparedXades, prepareXades } from './sign/write-signature.js';
export { verifyXades, type XadesFindings } from './verify/verify-xades.js';
export { xades } from './xades.js';
export { addDrafts, extendXadesSignatures, listXades } from './extend/extend-signatures.js';
