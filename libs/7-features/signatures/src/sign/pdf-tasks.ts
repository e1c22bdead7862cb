import { X509Certificate } from 'node:crypto';
import {
  appendValidationData,
  type PadesOptions,
  prepareDocumentTimestamp,
  preparePades,
  type PreparedPades,
} from '#pades';
import { MAX_TIMESTAMP_SIZE, type ValidationData } from '#pki';
import { appearanceFont } from './appearance-font.js';

/** Threads load this file, so it imports nothing of the service. */
export const PDF_TASKS = new URL('./pdf-tasks.js', import.meta.url).href;

export type Opening = Pick<PadesOptions, 'password' | 'quick'>;

export function prepareSignature(
  file: Buffer,
  { maxCmsSize, ...options }: PadesOptions & { chain: Buffer[]; maxCmsSize: number },
): PreparedPades {
  // Nothing is drawn within the quick budget.
  if (options.quick) return preparePades(file, options, maxCmsSize);
  const { subject } = new X509Certificate(options.chain[0]!).toLegacyObject();
  const signerName = [subject?.CN ?? []].flat().at(-1);
  return preparePades(file, { ...options, signerName, font: appearanceFont() }, maxCmsSize);
}

export function prepareTimestamp(file: Buffer, opening: Opening): PreparedPades {
  return prepareDocumentTimestamp(file, opening, MAX_TIMESTAMP_SIZE);
}

export function appendData(
  file: Buffer,
  { data, ...opening }: Opening & { data: ValidationData },
): Buffer {
  return appendValidationData(file, opening, data);
}
