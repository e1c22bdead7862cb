import type { Verification, VerifiedSignature } from '#api-types';

export function bytesOf(base64: string): Blob {
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return new Blob([bytes], { type: 'application/octet-stream' });
}

/**
 * Gives the PDF as it was when the entry was added. There is none if those bytes have changed, or if
 * the PDF lies in a container that did not return it.
 */
export function signedVersionOf(
  { intact, revisionEnd, signedData }: VerifiedSignature,
  { signatures, contents = [] }: Verification,
  file: File,
): (() => Blob) | undefined {
  if (!intact || revisionEnd === null) return undefined;
  const cut = (pdf: Blob): Blob => pdf.slice(0, revisionEnd, 'application/pdf');
  if (signatures.every(({ format }) => format === 'pades')) return () => cut(file);
  const enclosed = contents.find(({ name }) => name === signedData[0]?.name);
  return enclosed && (() => cut(bytesOf(enclosed.content)));
}
