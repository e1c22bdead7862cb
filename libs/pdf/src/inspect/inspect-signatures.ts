import type { FoundSignature, InspectOptions } from './found-signature.js';

/**
 * Every signature and document timestamp that any revision holds, in signing order, and what
 * followed each. An empty signature field is none. Throws `PdfRejected`, and nothing else.
 */
export const inspectSignatures: (
  file: Buffer,
  options?: InspectOptions,
) => FoundSignature[] = () => {
  throw new Error('Signatures cannot be inspected yet.');
};
