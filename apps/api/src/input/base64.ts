const DATA_URL_START = /^data:[^,]{0,200};base64,/i;
const LONGEST_START = 'data:;base64,'.length + 200;
const FOREIGN_CHARACTER = /[^A-Za-z0-9+/_-]/;
const FOREIGN_AND_NO_SPACE = /[^A-Za-z0-9+/_\s-]/;
const NOTHING = Buffer.alloc(0);

/**
 * Decodes plain, URL-safe or line-wrapped base64, or a `data:` URL, in pieces that may be cut
 * anywhere. Node's own decoder would silently skip invalid characters.
 */
export class Base64Decoder {
  /** Once it is false, nothing more is decoded. */
  isValid = true;
  private stage: 'start' | 'data' | 'padding' = 'start';
  private undecoded = '';

  write(piece: string): Buffer {
    return this.decode(piece, false);
  }

  end(piece = ''): Buffer {
    return this.decode(piece, true);
  }

  private decode(piece: string, isLast: boolean): Buffer {
    if (!this.isValid) return NOTHING;
    let text = this.undecoded + piece;
    if (this.stage === 'start') {
      this.undecoded = text;
      if (text.length < LONGEST_START && !isLast) return NOTHING;
      text = text.replace(DATA_URL_START, '');
      this.stage = 'data';
    }
    const padding = this.stage === 'padding' ? 0 : text.indexOf('=');
    if (padding >= 0) {
      this.stage = 'padding';
      this.isValid = !/[^=\s]/.test(text.slice(padding));
      text = text.slice(0, padding);
    }
    const isEnd = isLast || padding >= 0;
    const bytes = this.decodeBare(text, isEnd) ?? this.decodeBare(withoutSpacing(text), isEnd);
    if (!bytes) this.isValid = false;
    return bytes ?? NOTHING;
  }

  /** Undefined if the text has anything but digits of base64. */
  private decodeBare(text: string, isEnd: boolean): Buffer | undefined {
    const inGroups = text.length - (text.length % 4);
    const rest = text.slice(inGroups);
    // Node reads only the low byte of a character.
    if (FOREIGN_CHARACTER.test(rest) || Buffer.byteLength(text) !== text.length) return undefined;
    const digits = isEnd && rest.length > 1 ? text : text.slice(0, inGroups);
    const bytes = Buffer.from(digits, 'base64');
    // Counting is much faster than searching for invalid characters.
    if (bytes.length !== Math.floor((digits.length * 3) / 4)) return undefined;
    this.undecoded = isEnd ? '' : rest;
    return bytes;
  }
}

/** A text with a foreign character stays as it is. `replace` is ten times slower on dense spacing. */
function withoutSpacing(text: string): string {
  if (FOREIGN_AND_NO_SPACE.test(text)) return text;
  const digits = Buffer.allocUnsafe(text.length);
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 0x20 && code < 0x7f) digits[length++] = code;
  }
  return digits.toString('latin1', 0, length);
}

export function decodeBase64(text: string): Buffer | undefined {
  const decoder = new Base64Decoder();
  const bytes = decoder.end(text);
  return decoder.isValid ? bytes : undefined;
}
