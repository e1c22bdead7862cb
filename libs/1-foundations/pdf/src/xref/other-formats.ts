import { bufferOf, type Bytes } from '../syntax/bytes.js';

/** Enough of a file's start, and of its end, to tell what it is. Both are Latin-1. */
interface Ends {
  start: string;
  end: string;
}

const WINDOW = 1024;
/** The byte order mark of UTF-8, and white space. */
const LEAD = /^(?:\xef\xbb\xbf)?\s*/;
/** In hexadecimal: a sequence of any length, then a content type of PKCS #7 or of S/MIME. */
const CONTENT_INFO =
  /^30(?:[0-7].|80|81..|82.{4}|83.{6}|84.{8})06(?:092a864886f70d0107|0b2a864886f70d01091001)/;
/** The mode, owner and group of the first member, which every kind of tar writes in octal. */
const TAR_HEADER = /^[^]{100}(?:[0-7 ]{6}[0-7 \0][ \0]){3}/;
/** Gzip, 7z, RAR, ar, cpio, cabinet, xz and Zstandard. */
const ARCHIVE =
  /^(?:1f8b08|377abcaf271c|526172211a07|213c617263683e|30373037303[127]|4d53434600|fd377a585a00|28b52ffd)/;
/**
 * A `Content-Type` line alone does not identify this format: web servers leave such lines before
 * real PDFs.
 */
const MAIL =
  /^(?:(?:mime-version|received|message-id|from|subject):|content-type:\s*multipart\/)/im;
const MIME_PART = /^--\S.*\r?\ncontent-[a-z-]+:/im;

const FORMATS: Record<string, (ends: Ends) => boolean> = {
  'a CMS (PKCS #7) message, such as a .p7m file': ({ start }) => isCms(start),
  'a ZIP archive, such as an ASiC container or an office document': ({ start }) =>
    /^504b(?:0304|0708)/.test(toHex(start, 'latin1')),
  'a tar archive': ({ start }) => TAR_HEADER.test(start),
  'an archive or a compressed file': ({ start }) => ARCHIVE.test(toHex(start, 'latin1')),
  'an Outlook message or an office document': ({ start }) => start.startsWith('\xd0\xcf\x11\xe0'),
  'an XML document': isXml,
  'a JSON document': ({ start, end }) => /^(?:\[\s*)?\{\s*"/.test(start) && /[}\]]\s*$/.test(end),
  'a mail or a MIME body': ({ start }) => MAIL.test(start) || MIME_PART.test(start),
};

/**
 * Identifies the format of a file that does not start with a PDF header, if possible. Many formats
 * contain an uncompressed PDF. Appending to such a file would damage it, and its own signatures
 * would be missed. `header` is where the contained PDF starts, or -1.
 */
export function nameOtherFormat(file: Bytes, header: number): string | undefined {
  const ends = {
    start: file.toString('latin1', 0, header < 0 ? WINDOW : header).replace(LEAD, ''),
    end: bufferOf(file, -WINDOW).toString('latin1'),
  };
  return Object.entries(FORMATS).find(([, matches]) => matches(ends))?.[0];
}

/** As DER or BER, in base64, or in PEM under any label. */
function isCms(start: string): boolean {
  const base64 = start.replace(/^[^]*?-----BEGIN [^-]+-----/, '');
  return [toHex(start, 'latin1'), toHex(base64, 'base64')].some((it) => CONTENT_INFO.test(it));
}

/** A web server's warning before a real PDF starts with a tag too, but does not enclose it. */
function isXml({ start, end }: Ends): boolean {
  const root = /^(?:<!--[^]*?-->\s*)?<([\w:.-]+)/.exec(start)?.[1];
  return start.startsWith('<?xml') || (root !== undefined && end.trimEnd().endsWith(`</${root}>`));
}

function toHex(text: string, encoding: 'latin1' | 'base64'): string {
  return Buffer.from(text, encoding).toString('hex', 0, 32);
}
