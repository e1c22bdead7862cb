import { PdfString, type PdfValue } from './values.js';

/** Always hexadecimal, so that not even a tool that searches for `%%EOF` can take it for syntax. */
export function textString(text: string): PdfString {
  const bytes = /^[ -~]*$/.test(text)
    ? Buffer.from(text, 'latin1')
    : Buffer.from(`\ufeff${text}`, 'utf16le').swap16();
  return new PdfString(bytes, 'hex');
}

export function dateString(date: Date): PdfString {
  const digits = date.toISOString().slice(0, 19).replace(/\D/g, '');
  return new PdfString(Buffer.from(`D:${digits}+00'00'`), 'literal');
}

/** PDFDocEncoding is read as Latin-1, which differs from it only outside printable ASCII. */
export function textOf(value: PdfValue): string | undefined {
  if (!(value instanceof PdfString)) return undefined;
  const { bytes } = value;
  const mark = bytes.toString('hex', 0, 3);
  if (mark.startsWith('feff')) return new TextDecoder('utf-16be').decode(bytes);
  return mark === 'efbbbf' ? bytes.toString('utf8', 3) : bytes.toString('latin1');
}
