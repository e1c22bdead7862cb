import type { DocumentInput, SignatureOptions } from '../admit/signature-request.js';
import type { Level } from '../records/signature-row.js';

export const EXTENSION_LEVELS = ['T', 'LT', 'LTA'] as const satisfies Level[];

export interface ExtensionOptions extends Pick<
  SignatureOptions,
  'documentPassword' | 'expiresInSeconds' | 'priority' | 'metadata' | 'callback'
> {
  level: (typeof EXTENSION_LEVELS)[number];
}

export interface ExtensionRequest extends ExtensionOptions {
  document: Omit<DocumentInput, 'hash' | 'hashAlgorithm'>;
  /** A detached signature over the document. */
  signature?: Buffer;
}
