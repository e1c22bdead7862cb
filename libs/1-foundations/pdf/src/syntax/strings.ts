import { damaged } from '../pdf-rejected.js';
import { bufferOf, byteAt } from './bytes.js';
import { CR, LF, type Scanner } from './scanner.js';
import { PdfString } from './values.js';

const OPEN = 0x28;
const CLOSE = 0x29;
const BACKSLASH = 0x5c;
const ESCAPES: Partial<Record<string, number>> = { n: LF, r: CR, t: 0x09, b: 0x08, f: 0x0c };

/** The scanner stands just past the opening parenthesis. */
export function readLiteralString(scanner: Scanner): PdfString {
  const { bytes, position: start } = scanner;
  let end = start;
  for (let depth = 1, horizon = scanner.horizon(); end < horizon; end++) {
    const byte = byteAt(bytes, end);
    if (byte === undefined) throw scanner.expected('the end of a string');
    if (byte === BACKSLASH) end++;
    else if (byte === OPEN) depth++;
    else if (byte === CLOSE && --depth === 0) break;
  }
  scanner.moveTo(end + 1);
  return new PdfString(undoEscapes(bufferOf(bytes, start, end)), 'literal');
}

/** The scanner stands just past the opening angle bracket. */
export function readHexString(scanner: Scanner): PdfString {
  const { bytes, position: start } = scanner;
  if (!scanner.seek('>')) throw scanner.expected('the end of a hexadecimal string');
  const end = scanner.position++;
  return new PdfString(decodeHex(bufferOf(bytes, start, end)), 'hex');
}

export function decodeHex(written: Buffer): Buffer {
  // This stops at the first other character. A signature's 30,000 digits usually have none.
  const plain = Buffer.from(written.toString('latin1'), 'hex');
  if (plain.length * 2 === written.length) return plain;

  const digits = Buffer.allocUnsafe(written.length + 1).fill(0x30);
  let length = 0;
  for (let at = 0; at < written.length; at++) {
    const byte = written[at] ?? 0;
    if (byte > 0x20) digits[length++] = byte;
  }
  // A missing last digit is 0.
  length += length % 2;
  const bytes = Buffer.from(digits.toString('latin1', 0, length), 'hex');
  if (bytes.length * 2 !== length) throw damaged('hexadecimal data holds other characters');
  return bytes;
}

function undoEscapes(written: Buffer): Buffer {
  if (!written.includes(BACKSLASH) && !written.includes(CR)) return written;
  const bytes = Buffer.allocUnsafe(written.length);
  let length = 0;
  for (let at = 0; at < written.length;) {
    const escaped = written[at] === BACKSLASH;
    if (escaped) at++;
    const byte = written[at++] ?? 0;
    if (byte === CR || byte === LF) {
      if (byte === CR && written[at] === LF) at++;
      if (!escaped) bytes[length++] = LF;
    } else if (escaped && isOctal(byte)) {
      let code = byte & 7;
      for (const end = at + 2; at < end && isOctal(written[at]); at++) {
        code = code * 8 + ((written[at] ?? 0) & 7);
      }
      bytes[length++] = code;
    } else {
      bytes[length++] = escaped ? (ESCAPES[String.fromCharCode(byte)] ?? byte) : byte;
    }
  }
  return bytes.subarray(0, length);
}

function isOctal(byte = 0): boolean {
  return byte >= 0x30 && byte <= 0x37;
}
