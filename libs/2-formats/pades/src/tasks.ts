import { X509Certificate } from 'node:crypto';
import type { ByteSource, PreparedSignature } from '#pdf';
import { type Content, MAX_TIMESTAMP_SIZE, type TaskContext, type ValidationData } from '#pki';
import { appendValidationData } from './append-validation-data.js';
import type { PadesOptions } from './pades-options.js';
import { prepareDocumentTimestamp, preparePades } from './prepare-pades.js';

export function addSignatureRevision(
  content: Content,
  { maxCmsSize, ...given }: PadesOptions & { chain: Buffer[]; maxCmsSize: number },
  { quick, font }: TaskContext,
): PreparedSignature {
  const options = { ...given, quick };
  // The quick budget allows no drawing, so it needs neither the font nor the signer's name.
  if (quick) return preparePades(fileOf(content), options, maxCmsSize);
  const { subject } = new X509Certificate(options.chain[0]!).toLegacyObject();
  const signerName = [subject?.CN ?? []].flat().at(-1);
  return preparePades(fileOf(content), { ...options, signerName, font: font() }, maxCmsSize);
}

export function addTimestampRevision(
  content: Content,
  { password }: { password?: string },
  { quick }: TaskContext,
): PreparedSignature {
  const options = { password, quick, isSigned: true };
  return prepareDocumentTimestamp(fileOf(content), options, MAX_TIMESTAMP_SIZE);
}

export function addDataRevision(
  content: Content,
  { password, data }: { password?: string; data: ValidationData },
  { quick }: TaskContext,
): Buffer {
  return appendValidationData(fileOf(content), { password, quick, isSigned: true }, data);
}

function fileOf(content: Content): Buffer | ByteSource {
  return content.pieces ?? content.whole();
}
