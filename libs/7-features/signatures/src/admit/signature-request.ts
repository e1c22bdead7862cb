import { type Caller, deliveryDefaultsOf } from '#accounts';
import type { Priority } from '#database';
import type { Appearance } from '#pades';
import type { Certification } from '#pdf';
import type { Format, Level, Metadata } from '../records/signature-row.js';

export const MIN_EXPIRES_SECONDS = 60;
export const MAX_EXPIRES_SECONDS = 86_400;
const DEFAULT_EXPIRES_SECONDS: Record<Priority, number> = {
  interactive: 900,
  bulk: MAX_EXPIRES_SECONDS,
};

/** Exactly one of `content`, `id` and `hash`. */
export interface DocumentInput {
  name?: string;
  reference?: string;
  content?: Buffer;
  id?: string;
  hash?: Buffer;
}

export interface AppearanceOptions extends Omit<Appearance, 'image'> {
  /** Base64, as options are kept and compared as JSON. */
  image?: string;
}

export interface PdfOptions {
  reason?: string;
  location?: string;
  contactInfo?: string;
  fieldName?: string;
  certify?: Certification;
  appearance?: AppearanceOptions;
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
  documentPassword?: string;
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
export function pdfOptionsOf(options: SignatureOptions): PdfOptions {
  const { reason, location, contactInfo, fieldName, certify, appearance } = options;
  return withoutAbsent({ reason, location, contactInfo, fieldName, certify, appearance });
}

/** A request can lower its priority and never raise it. One with a code knows no key's settings. */
export function queueingOf(
  { actor }: Caller,
  options: SignatureOptions,
  hasCode: boolean,
): { priority: Priority; expiresInSeconds: number } {
  const defaults = deliveryDefaultsOf(actor);
  const keyDefault = hasCode ? undefined : defaults.expiresSecondsDefault;
  const priority = hasCode
    ? 'interactive'
    : options.priority === 'bulk'
      ? 'bulk'
      : defaults.priority;
  return {
    priority,
    expiresInSeconds: options.expiresInSeconds ?? keyDefault ?? DEFAULT_EXPIRES_SECONDS[priority],
  };
}
