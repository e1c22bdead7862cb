import { createHash } from 'node:crypto';
import { dateString, dictOf, PdfDocument, PdfName, prepareSignature, textString } from '#pdf';
import type { CmsBuilder, SignFunction } from '../signing.js';

export interface PadesOptions {
  signingTime: Date;
  reason?: string;
  location?: string;
  contactInfo?: string;
}

/**
 * Signs at level B-B, and answers the tail: the signed file is `document` followed by it.
 * A document that cannot be signed is refused with `PdfRejected` before `sign` is called.
 */
export async function signPdf(
  document: Buffer,
  { signingTime, reason, location, contactInfo }: PadesOptions,
  cms: CmsBuilder,
  sign: SignFunction,
): Promise<Buffer> {
  const entries = dictOf({
    Type: new PdfName('Sig'),
    Filter: new PdfName('Adobe.PPKLite'),
    SubFilter: new PdfName('ETSI.CAdES.detached'),
    M: dateString(signingTime),
    Reason: reason ? textString(reason) : undefined,
    Location: location ? textString(location) : undefined,
    ContactInfo: contactInfo ? textString(contactInfo) : undefined,
  });
  const prepared = prepareSignature(new PdfDocument(document), entries, cms.maxSize);
  const hash = createHash('sha256');
  for (const part of prepared.signedParts) hash.update(part);
  return prepared.complete(await cms.build(hash.digest(), sign));
}
