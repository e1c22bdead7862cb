import type { ByteSource, PreparedSignature } from '#pdf';
import type { Content, TaskContext, ValidationData } from '#pki';
import { appendValidationData } from './append-validation-data.js';
import type { OpenOptions, PadesOptions } from './pades-options.js';
import { prepareDocumentTimestamp, preparePades } from './prepare-pades.js';

export function addSignatureRevision(
  content: Content,
  { maxCmsSize, ...given }: PadesOptions & { chain: Buffer[]; maxCmsSize: number },
  { quick, font }: TaskContext,
): PreparedSignature {
  return preparePades(fileOf(content), { ...given, quick, font }, maxCmsSize);
}

export function addTimestampRevision(
  content: Content,
  { password, isSigned = true, room }: OpenOptions & { room: number },
  { quick }: TaskContext,
): PreparedSignature {
  const options = { password, quick, isSigned };
  return prepareDocumentTimestamp(fileOf(content), options, room);
}

export function addDataRevision(
  content: Content,
  { password, data, isSigned = true }: OpenOptions & { data: ValidationData },
  { quick }: TaskContext,
): Buffer {
  return appendValidationData(fileOf(content), { password, quick, isSigned }, data);
}

export function fileOf(content: Content): Buffer | ByteSource {
  return content.pieces ?? content.whole();
}
