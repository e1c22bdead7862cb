import { createHash } from 'node:crypto';
import {
  dateString,
  dictOf,
  PdfDocument,
  PdfName,
  prepareSignature,
  textString,
  type PreparedSignature,
} from '#pdf';
import type { OpenOptions, PadesOptions } from './pades-options.js';

export interface PreparedPades extends PreparedSignature {
  /** SHA-256 of the bytes that the signature covers. */
  digest: Buffer;
}

export function preparePades(
  document: Buffer,
  { signingTime, reason, location, contactInfo }: PadesOptions,
  maxCmsSize: number,
): PreparedPades {
  const entries = dictOf({
    Type: new PdfName('Sig'),
    Filter: new PdfName('Adobe.PPKLite'),
    SubFilter: new PdfName('ETSI.CAdES.detached'),
    M: dateString(signingTime),
    Reason: reason ? textString(reason) : undefined,
    Location: location ? textString(location) : undefined,
    ContactInfo: contactInfo ? textString(contactInfo) : undefined,
  });
  return withDigest(document, prepareSignature(new PdfDocument(document), entries, maxCmsSize));
}

export function prepareDocumentTimestamp(
  file: Buffer,
  _options: OpenOptions,
  maxTokenSize: number,
): PreparedPades {
  const entries = dictOf({
    Type: new PdfName('DocTimeStamp'),
    Filter: new PdfName('Adobe.PPKLite'),
    SubFilter: new PdfName('ETSI.RFC3161'),
  });
  return withDigest(file, prepareSignature(new PdfDocument(file), entries, maxTokenSize));
}

function withDigest(file: Buffer, prepared: PreparedSignature): PreparedPades {
  const { tail, contentsOffset, contentsLength } = prepared;
  const digest = createHash('sha256')
    .update(file)
    .update(tail.subarray(0, contentsOffset))
    .update(tail.subarray(contentsOffset + contentsLength))
    .digest();
  return { ...prepared, digest };
}
