import type { Caller } from '#accounts';
import type { Priority } from '#platform';
import type { Format, Level, Metadata } from '../records/signature-row.js';

const DEFAULT_EXPIRES_SECONDS = 900;

/** Exactly one of `content`, `id` and `hash`. */
export interface DocumentInput {
  name?: string;
  reference?: string;
  content?: Buffer;
  id?: string;
  hash?: Buffer;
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
  certificateOtp?: string;
}

export interface BatchRequest extends SignatureOptions {
  documents: DocumentInput[];
}

/** Those that are given. */
export function pdfOptionsOf({ reason, location, contactInfo }: SignatureOptions): PdfOptions {
  const options = Object.entries({ reason, location, contactInfo });
  return Object.fromEntries(options.filter(([, value]) => value !== undefined));
}

/** A request can lower its priority and never raise it. One with a code knows no key's settings. */
export function queueingOf(
  { apiKey }: Caller,
  options: SignatureOptions,
  hasCode: boolean,
): { priority: Priority; expiresInSeconds: number } {
  const keyDefault = hasCode ? undefined : apiKey.expiresSecondsDefault;
  return {
    priority: hasCode ? 'interactive' : options.priority === 'bulk' ? 'bulk' : apiKey.priority,
    expiresInSeconds: options.expiresInSeconds ?? keyDefault ?? DEFAULT_EXPIRES_SECONDS,
  };
}
