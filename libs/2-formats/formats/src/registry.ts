import { asice, type AsicOptions, asics } from '#asic';
import { cades } from '#cades';
import { jades, type JadesOptions } from '#jades';
import { pades, type PadesTools, type RequestedOptions } from '#pades';
import type {
  AlgorithmOptions,
  Packaging,
  Rejection,
  SignatureFormat,
  VerificationSubject,
} from '#pki';
import { raw } from '#raw';
import { xades, type XadesOptions } from '#xades';

/**
 * Every format, for signing and for verifying. The order matters twice. A request that names no
 * format gets the first that can sign it. A file to verify goes to the last that recognises it.
 */
const REGISTRY = [pades, cades, xades, jades, asice, asics, raw] as const;

export type FormatName = (typeof REGISTRY)[number]['name'];
/** The options of all formats. */
export type FormatOptions = RequestedOptions &
  AlgorithmOptions &
  XadesOptions &
  JadesOptions &
  AsicOptions;
/** What the formats need from the service in order to verify. */
export type VerificationTools = PadesTools;

export type Format = SignatureFormat & { name: FormatName };

export const FORMATS: readonly Format[] = REGISTRY;
export const FORMAT_NAMES = FORMATS.map(({ name }) => name);

export function formatNamed(name: FormatName): Format {
  return FORMATS.find((format) => format.name === name)!;
}

/** The format and packaging of a stored signature. A null packaging is the format's default. */
export interface FormatChoice {
  format: FormatName;
  packaging: string | null;
}

export function packagingOf({ format, packaging }: FormatChoice): Packaging {
  const { packagings } = formatNamed(format);
  return packaging ? packagings.find(({ name }) => name === packaging)! : packagings[0];
}

/** Tells a signed file's format from its bytes. */
export function formatOfSigned(subject: VerificationSubject): Format {
  return FORMATS.findLast((it) => it.verification?.recognises(subject))!;
}

/** Whether a format threw this error because of a fault in the document. */
export function isRejection(error: unknown): error is Rejection {
  if (!(error instanceof Error)) return false;
  return error.name === 'ExtensionRefused' || FORMATS.some((format) => format.isRejection?.(error));
}

/** The format that signs several documents together. */
export const BUNDLING_FORMAT = FORMATS.find(({ bundling }) => bundling)!;
