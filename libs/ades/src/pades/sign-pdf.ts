import type { CmsBuilder, SignFunction } from '../signing.js';
import { embedCms } from './embed-cms.js';
import type { PadesOptions } from './pades-options.js';
import { preparePades } from './prepare-pades.js';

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
