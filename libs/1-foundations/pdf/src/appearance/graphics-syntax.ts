import { deflateSync } from 'node:zlib';
import { dictOf, PdfDecimal, PdfName, PdfStream, type PdfValue } from '../syntax/values.js';

/** PDF has no notation for exponents. */
export function formatNumbers(...values: number[]): string {
  return values.map((value) => Number(value.toFixed(4))).join(' ');
}

export function decimal(value: number): PdfDecimal {
  return new PdfDecimal(formatNumbers(value));
}

export function flateStream(
  data: Buffer | Uint8Array | string,
  entries: Record<string, PdfValue | undefined> = {},
): PdfStream {
  const compressed = deflateSync(data);
  return new PdfStream(
    dictOf({ ...entries, Filter: new PdfName('FlateDecode') }),
    () => compressed,
  );
}
