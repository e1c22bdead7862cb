import type { ValueReader } from '../document.js';
import { PDF_DOC_UPPER } from './pdf-doc-encoding.js';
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

export function textOf(value: PdfValue): string | undefined {
  if (!(value instanceof PdfString)) return undefined;
  const { bytes } = value;
  const mark = bytes.toString('hex', 0, 3);
  if (mark.startsWith('feff')) return new TextDecoder('utf-16be').decode(bytes);
  if (mark === 'efbbbf') return bytes.toString('utf8', 3);
  return bytes
    .toString('latin1')
    .replace(/[\x80-\xa0]/g, (char) => PDF_DOC_UPPER.charAt(char.charCodeAt(0) - 0x80));
}

/** Charges the budget each time, since many owners can share one long string. */
export function readText(document: ValueReader, value: PdfValue | undefined): string | undefined {
  const text = textOf(document.resolve(value));
  document.budget.spend('scannedBytes', text?.length ?? 0);
  return text;
}
