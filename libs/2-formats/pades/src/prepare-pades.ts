import { createHash } from 'node:crypto';
import {
  dateString,
  dictOf,
  PdfDocument,
  PdfName,
  prepareSignature,
  prepareTimestamp,
  textString,
  type PreparedSignature,
} from '#pdf';
import type { OpenOptions, PadesOptions } from './pades-options.js';

export interface PreparedPades extends PreparedSignature {
  /** SHA-256 of the bytes that the signature covers. */
  digest: Buffer;
}

/** A document that cannot take this signature is refused with `PdfRejected`. */
export function preparePades(
  document: Buffer,
  options: PadesOptions,
  maxCmsSize: number,
): PreparedPades {
  const { signingTime, reason, location, contactInfo } = options;
  const entries = dictOf({
    Type: new PdfName('Sig'),
    Filter: new PdfName('Adobe.PPKLite'),
    SubFilter: new PdfName('ETSI.CAdES.detached'),
    M: dateString(signingTime),
    Reason: reason ? textString(reason) : undefined,
    Location: location ? textString(location) : undefined,
    ContactInfo: contactInfo ? textString(contactInfo) : undefined,
  });
  const plan = { ...options, entries, defaultText: defaultText(options) };
  return withDigest(document, options, prepareSignature(open(document, options), plan, maxCmsSize));
}

export function prepareDocumentTimestamp(
  file: Buffer,
  options: OpenOptions,
  maxTokenSize: number,
): PreparedPades {
  const entries = dictOf({
    Type: new PdfName('DocTimeStamp'),
    Filter: new PdfName('Adobe.PPKLite'),
    SubFilter: new PdfName('ETSI.RFC3161'),
  });
  return withDigest(file, options, prepareTimestamp(open(file, options), entries, maxTokenSize));
}

function open(file: Buffer, { password, quick }: OpenOptions): PdfDocument {
  return new PdfDocument(file, { password, budget: quick ? 'quick' : 'full' });
}

function defaultText({ signerName, signingTime }: PadesOptions): string {
  const time = signingTime.toISOString().slice(0, 19).replace('T', ' ');
  return `Digitally signed${signerName ? ` by ${signerName}` : ''}\n${time} UTC`;
}

function withDigest(
  file: Buffer,
  { fileHash }: OpenOptions,
  prepared: PreparedSignature,
): PreparedPades {
  const { tail, contentsOffset, contentsLength } = prepared;
  const digest = (fileHash?.copy() ?? createHash('sha256').update(file))
    .update(tail.subarray(0, contentsOffset))
    .update(tail.subarray(contentsOffset + contentsLength))
    .digest();
  return { ...prepared, digest };
}
