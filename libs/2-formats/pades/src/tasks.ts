import { X509Certificate } from 'node:crypto';
import { type Content, MAX_TIMESTAMP_SIZE, type TaskContext, type ValidationData } from '#pki';
import { appendValidationData } from './append-validation-data.js';
import type { PadesOptions } from './pades-options.js';
import { prepareDocumentTimestamp, preparePades, type PreparedPades } from './prepare-pades.js';

export function addSignatureRevision(
  content: Content,
  { maxCmsSize, ...given }: PadesOptions & { chain: Buffer[]; maxCmsSize: number },
  { quick, font }: TaskContext,
): PreparedPades {
  const options = { ...given, quick, fileHash: content.hash };
  // The quick budget allows no drawing, so it needs neither the font nor the signer's name.
  if (quick) return preparePades(content.read(), options, maxCmsSize);
  const { subject } = new X509Certificate(options.chain[0]!).toLegacyObject();
  const signerName = [subject?.CN ?? []].flat().at(-1);
  return preparePades(content.read(), { ...options, signerName, font: font() }, maxCmsSize);
}

export function addTimestampRevision(
  content: Content,
  { password }: { password?: string },
  { quick }: TaskContext,
): PreparedPades {
  const options = { password, quick, fileHash: content.hash };
  return prepareDocumentTimestamp(content.read(), options, MAX_TIMESTAMP_SIZE);
}

export function addDataRevision(
  content: Content,
  { password, data }: { password?: string; data: ValidationData },
  { quick }: TaskContext,
): Buffer {
  return appendValidationData(content.read(), { password, quick }, data);
}
