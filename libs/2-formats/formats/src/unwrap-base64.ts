import { decoded, isPadding, looksLikeCms } from '#cades';
import type { VerificationSubject } from '#pki';
import { formatOfSigned } from './registry.js';

const HEAD_BYTES = 1024;

/**
 * The subject with its signed file or detached signature decoded, if that is a known format in
 * base64 or PEM. CAdES decodes its own, also when nested. A PDF's report has offsets into the file
 * as it was sent, so a PDF must be binary.
 */
export function unwrapBase64(subject: VerificationSubject): VerificationSubject {
  const part = subject.signature ? 'signature' : 'document';
  const file = subject[part]!;
  const formatOf = (bytes: Buffer): unknown => formatOfSigned({ ...subject, [part]: bytes });
  const unknown = formatOf(Buffer.alloc(0));
  if (formatOf(file) !== unknown || looksLikeCms(file)) return subject;
  if (!isPadding(decoded(file.subarray(0, HEAD_BYTES)).rest)) return subject;
  const { bytes, rest } = decoded(file);
  return isPadding(rest) && formatOf(bytes) !== unknown ? { ...subject, [part]: bytes } : subject;
}
