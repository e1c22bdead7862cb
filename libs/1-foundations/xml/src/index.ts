export {
  canonicalizationOf,
  digestUri,
  EXCLUSIVE,
  INCLUSIVE,
  signatureMethodUri,
  Transform,
} from './dsig/algorithms.js';
export { isCovered, type Uncovered, uncoveredIn } from './dsig/coverage.js';
export {
  keyInfoCertificates,
  manifestsOf,
  readSignature,
  type XmlSignature,
} from './dsig/read-signature.js';
export {
  type CheckedReference,
  follow,
  isOutside,
  type Resolve,
  statedDigestOf,
} from './dsig/references.js';
export { escapeXml, fitsXml, tag } from './text/markup.js';
export { fillSlot, type Slot, slotBesideRoot, slotIn } from './text/slots.js';
export { looksLikeXml, sourceText } from './text/source-text.js';
export { type Canonicalization, canonicalize } from './tree/canonicalize.js';
export { less, type NodeSet, subtreeOf, wholeOf } from './tree/node-set.js';
export { DSIG, withXml, type XmlDocument, type XmlElement } from './tree/xml-document.js';
export {
  BudgetExceeded,
  malformed,
  SignatureFault,
  tooComplex,
  XmlRejected,
} from './xml-rejected.js';
