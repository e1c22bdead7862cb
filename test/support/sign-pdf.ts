import { createHash } from 'node:crypto';
import { coveredParts, embedCms, preparePades, type PadesOptions } from '#pades';
import type { PreparedSignature } from '#pdf';
import type { CmsBuilder, SignFunction } from '#pki';

/** Signs at level B-B, and answers the tail: the signed file is `document` followed by it. */
export async function signPdf(
  document: Buffer,
  options: PadesOptions,
  cms: CmsBuilder,
  sign: SignFunction,
): Promise<Buffer> {
  const prepared = preparePades(document, options, cms.maxSize);
  return embedCms(prepared, await cms.build(digestOf(document, prepared), sign));
}

/** The SHA-256 of the bytes that the prepared signature covers. */
export function digestOf(file: Buffer, prepared: PreparedSignature): Buffer {
  const hash = createHash('sha256').update(file);
  for (const part of coveredParts(prepared)) hash.update(part);
  return hash.digest();
}
