import { PDF_DOC_UPPER } from '../syntax/pdf-doc-encoding.js';

/** The characters of Windows-1252 from code 0x80 on. */
const WINDOWS_UPPER = '€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ';

/** RFC 3454, tables C.1.2 and B.1. */
const OTHER_SPACES = /[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]/g;
const INVISIBLE = /[\u034f\u180b-\u180d\ufe00-\ufe0f]|[\u00ad\u1806\u200b-\u200d\u2060\ufeff]/g;

/**
 * The bytes that a writer may have made of a password, up to revision 4. The standard says
 * PDFDocEncoding, but LibreOffice uses Windows-1252, and many libraries UTF-8.
 */
export function legacyPasswordBytes(password: string): Buffer[] {
  const composed = password.normalize('NFC');
  const narrow = [PDF_DOC_UPPER, WINDOWS_UPPER].flatMap(
    (upper) => singleBytes(composed, upper) ?? [],
  );
  return distinct([...narrow, Buffer.from(password), Buffer.from(composed)], 32);
}

/** The same for AES-256. The standard says SASLprep, which many writers skip. */
export function unicodePasswordBytes(password: string): Buffer[] {
  const prepared = password.replace(OTHER_SPACES, ' ').replace(INVISIBLE, '').normalize('NFKC');
  return distinct([Buffer.from(prepared), Buffer.from(password)], 127);
}

function singleBytes(text: string, upper: string): Buffer | undefined {
  const codes = Array.from(text, (char) => {
    const code = char.charCodeAt(0);
    return code > 0xff && upper.includes(char) ? 0x80 + upper.indexOf(char) : code;
  });
  return codes.every((code) => code <= 0xff) ? Buffer.from(codes) : undefined;
}

function distinct(candidates: Buffer[], maxLength: number): Buffer[] {
  return candidates
    .map((bytes) => bytes.subarray(0, maxLength))
    .filter((bytes, index, all) => all.findIndex((other) => other.equals(bytes)) === index);
}
