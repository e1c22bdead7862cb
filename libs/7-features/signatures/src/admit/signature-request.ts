import { type Submitter, deliveryDefaultsOf } from '#accounts';
import type { Priority } from '#database';
import type { Content } from '#documents';
import { FORMAT_OPTION_NAMES, type FormatName, formatNamed, type FormatOptions } from '#formats';
import type { PictureFile } from '#pictures';
import type { DigestAlgorithm } from '#pki';
import type { Level, Metadata } from '../records/signature-row.js';
import type { ScaledPicture } from './appearance-picture.js';

export const MAX_BUNDLED_DOCUMENTS = 100;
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
  content?: Content;
  id?: string;
  hash?: Buffer;
  hashAlgorithm?: DigestAlgorithm;
}

export interface AppearanceOptions extends Omit<NonNullable<FormatOptions['appearance']>, 'image'> {
  image?: PictureFile | ScaledPicture;
}

/** The formats' options, as a request gives them. */
export interface GivenFormatOptions extends Omit<FormatOptions, 'appearance' | 'password'> {
  appearance?: AppearanceOptions;
}

/** Never a password or a code. */
export interface TemplateOptions extends GivenFormatOptions {
  format?: FormatName;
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

/** One of several that are signed together. It has either `content` or `id`. */
export type BundledDocument = Pick<DocumentInput, 'name' | 'content' | 'id'>;

/** Either `document`, or `documents` with their `reference`. */
export interface SignatureRequest extends SignatureOptions {
  document?: DocumentInput;
  documents?: BundledDocument[];
  reference?: string;
  certificateOtp?: string;
}

/** Its `metadata` and `appearance` each replace the batch's. */
export type BatchDocumentInput = DocumentInput & Pick<SignatureOptions, 'metadata' | 'appearance'>;

export interface BatchRequest extends SignatureOptions {
  documents: BatchDocumentInput[];
}

export function withoutAbsent<Fields extends object>(fields: Fields): Partial<Fields> {
  const given = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given) as Partial<Fields>;
}

/** The given options that belong to these formats, or to any, without the password. */
export function formatOptionsOf(
  options: SignatureOptions,
  formats?: FormatName[],
): GivenFormatOptions {
  const taken = formats?.flatMap((it) => formatNamed(it).optionNames) ?? FORMAT_OPTION_NAMES;
  const names = taken.filter((name) => name !== 'documentPassword');
  const entries = names.map((name) => [name, options[name as keyof SignatureOptions]]);
  return withoutAbsent(Object.fromEntries(entries) as GivenFormatOptions);
}

/** A request can lower its priority and never raise it. One with a code knows no key's settings. */
export function queueingOf(
  { actor }: Submitter,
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
