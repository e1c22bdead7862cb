import { embedCms, preparePades, type PadesOptions } from '#pades';
import type { CmsBuilder, SignFunction } from '#pki';

/** Signs at level B-B, and answers the tail: the signed file is `document` followed by it. */
export async function signPdf(
  document: Buffer,
  options: PadesOptions,
  cms: CmsBuilder,
  sign: SignFunction,
): Promise<Buffer> {
  const prepared = preparePades(document, options, cms.maxSize);
  return embedCms(prepared, await cms.build(prepared.digest, sign));
}
