import type { Caller } from '#accounts';
import type { Priority } from '#platform';
import type { Format, Level, Metadata } from '../records/signature-row.js';

export const DEFAULT_EXPIRES_SECONDS = 900;

export interface DocumentInput {
  name?: string;
  content: Buffer;
}

export interface PdfOptions {
  reason?: string;
  location?: string;
  contactInfo?: string;
}

export interface SignatureOptions extends PdfOptions {
  format?: Format;
  level?: Level;
  credentialId?: string;
  expiresInSeconds?: number;
  priority?: Priority;
  metadata?: Metadata;
}

export interface SignatureRequest extends SignatureOptions {
  document: DocumentInput;
}

export function pdfOptionsOf({ reason, location, contactInfo }: SignatureOptions): PdfOptions {
  return { reason, location, contactInfo };
}

/** A request can lower its priority, and never raise it. */
export function laneOf(caller: Caller, options: SignatureOptions): Priority {
  return options.priority === 'bulk' ? 'bulk' : caller.apiKey.priority;
}
