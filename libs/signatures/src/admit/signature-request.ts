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

/** Never a password or a code. */
export interface TemplateOptions extends PdfOptions {
  format?: Format;
  level?: Level;
  credentialId?: string;
  expiresInSeconds?: number;
  priority?: Priority;
  metadata?: Metadata;
  callback?: { url: string };
}

export interface SignatureOptions extends TemplateOptions {
  templateId?: string;
}

export interface SignatureRequest extends SignatureOptions {
  document: DocumentInput;
  certificateOtp?: string;
}

export interface BatchRequest extends SignatureOptions {
  documents: DocumentInput[];
}

export function withoutAbsent<Fields extends object>(fields: Fields): Partial<Fields> {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given) as Partial<Fields>;
}

/** Those that are given. */
export function pdfOptionsOf({ reason, location, contactInfo }: SignatureOptions): PdfOptions {
  return withoutAbsent({ reason, location, contactInfo });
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
