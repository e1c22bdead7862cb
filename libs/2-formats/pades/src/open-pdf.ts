import { type ByteSource, PdfDocument } from '#pdf';
import type { OpenOptions } from './pades-options.js';

export function openPdf(
  file: Buffer | ByteSource,
  { password, quick, isSigned }: OpenOptions,
): PdfDocument {
  return new PdfDocument(file, { password, isSigned, budget: quick ? 'quick' : 'full' });
}
