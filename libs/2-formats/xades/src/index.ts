export type { XadesOptions } from './check-options.js';
export { raiseXades } from './raise/raise-xades.js';
export {
  addProperties,
  type Draft,
  inspectXades,
  type Question,
  type Standing,
} from './raise/signature-file.js';
export { checkStillValid } from './sign/keep-valid.js';
export { PROFILE_NAMES } from './sign/profiles.js';
export { type DataReference, fileReference } from './sign/references.js';
export { prepareXades } from './sign/write-signature.js';
export { reasonFor } from './verify/faults.js';
export { verifyXades } from './verify/verify-xades.js';
export { xades } from './xades.js';
export {
  addDrafts,
  extendXadesSignatures,
  type Listed,
  listXades,
} from './extend/extend-signatures.js';
