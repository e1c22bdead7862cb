import type { PdfDocument } from '../document.js';
import { orDamage } from '../pdf-rejected.js';
import { decodeStream } from '../streams/decode-stream.js';
import { PdfStream } from '../syntax/values.js';

const NAMESPACES = { 'PDF/A': 'aiim.org/pdfa/ns/id', 'PDF/UA': 'aiim.org/pdfua/ns/id' };

/** Looks for the standard's namespace in the XMP, which is too often broken to be parsed. */
export function claims(document: PdfDocument, standard: keyof typeof NAMESPACES): boolean {
  // Metadata that cannot be read claims nothing, and is no reason not to sign.
  return orDamage(() => metadataHolds(document, NAMESPACES[standard])) === true;
}

function metadataHolds(document: PdfDocument, namespace: string): boolean {
  const metadata = document.get(document.catalog, 'Metadata');
  if (!(metadata instanceof PdfStream)) return false;
  const xmp = decodeStream(metadata, document.resolve, document.budget);
  document.budget.spend('scannedBytes', xmp.length);
  // The search uses bytes that match in either byte order. Node 20 can loop forever when it
  // searches for a 'utf16le' string in a buffer that starts at an odd address.
  const wide = Buffer.from(namespace, 'utf16le').subarray(0, -1);
  return xmp.includes(namespace) || xmp.includes(wide);
}
